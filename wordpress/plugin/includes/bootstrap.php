<?php
/**
 * Answers the one request that tells a page about its user.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

const MAX_BROWSER_OPT_INS = 500;

add_action( 'wp_ajax_toolhoist_bootstrap', __NAMESPACE__ . '\send_bootstrap' );
add_action( 'wp_ajax_nopriv_toolhoist_bootstrap', __NAMESPACE__ . '\send_bootstrap' );

// For a front end that does not share its origin with admin-ajax.php.
// phpcs:ignore WordPress.Security.NonceVerification -- This is where the nonce comes from, and it changes nothing.
if ( isset( $_GET['toolhoist_bootstrap'], $_SERVER['REQUEST_METHOD'] ) && 'POST' === $_SERVER['REQUEST_METHOD'] ) {
	add_action( 'wp_loaded', __NAMESPACE__ . '\send_bootstrap', PHP_INT_MAX );
}

/**
 * Sends all that depends on the user. Unlike REST, this knows the user without a nonce, is never cached, and cannot
 * be read from another origin.
 */
function send_bootstrap(): void {
	list( $placements, $browser_entries ) = judge_browser_opt_ins();

	$pages = array(
		'front'  => home_url( '/' ),
		'admin'  => is_user_logged_in() ? admin_url() : null,
		'editor' => editor_page(),
	);
	nocache_headers();
	wp_send_json(
		array(
			'user'       => get_current_user_id(),
			'nonce'      => wp_create_nonce( 'wp_rest' ),
			'hasCookies' => is_user_logged_in() || isset( $_COOKIE[ TEST_COOKIE ] ),
			'hosts'      => allowed_hosts(),
			'abilities'  => visible_abilities(),
			'placements' => (object) $placements,
			'pages'      => array_filter( $pages ),
			'problems'   => current_user_can( 'manage_options' ) ? array_map( __NAMESPACE__ . '\explain', left_out( array( ...account_for_abilities(), ...$browser_entries ) ) ) : array(),
		)
	);
}

/**
 * Judges the opt-ins of the page's own Abilities, each sent as JSON text, by the rules for the server's.
 *
 * @return array{array, array[]} The placement of each that covers the user, by its text, and report entries for the faulty.
 */
function judge_browser_opt_ins(): array {
	// phpcs:ignore WordPress.Security.NonceVerification, WordPress.Security.ValidatedSanitizedInput -- JSON, checked below and never stored.
	$sent       = wp_unslash( $_POST['opt_ins'] ?? '' );
	$texts      = is_string( $sent ) ? array_filter( (array) json_decode( $sent, true ), 'is_string' ) : array();
	$placements = array();
	$entries    = array();
	foreach ( array_slice( $texts, 0, MAX_BROWSER_OPT_INS ) as $text ) {
		$ability = (array) json_decode( $text, true );
		$opt_in  = is_string( $ability['name'] ?? null ) ? read_opt_in( $ability['webmcp'] ?? false ) : null;
		if ( isset( $opt_in['problem'] ) ) {
			$entries[] = entry( $ability['name'], null, $opt_in['problem'] );
		} elseif ( $opt_in && is_visible( $opt_in['options'] ) ) {
			$placements[ $text ] = placement( $opt_in['options'], (array) ( $ability['annotations'] ?? array() ) );
		}
	}
	return array( $placements, $entries );
}

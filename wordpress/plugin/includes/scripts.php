<?php
/**
 * Prints the guest ahead of every plugin script, and registers the site kit.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

/**
 * Asks optimising plugins and CDNs to leave a script as it is, each in its own words.
 */
const KEEP_IN_PLACE = array(
	'data-cfasync'       => 'false',
	'data-jetpack-boost' => 'ignore',
	'data-no-defer'      => '1',
	'data-no-optimize'   => '1',
	'data-noptimize'     => '1',
	'data-nowprocket'    => '1',
);

add_action( 'wp_head', fn () => print_guest( 'front' ), PHP_INT_MIN );
add_action( 'login_enqueue_scripts', fn () => print_guest( 'login' ), PHP_INT_MIN );
add_action( 'admin_enqueue_scripts', __NAMESPACE__ . '\print_guest_in_admin', PHP_INT_MIN );
add_action( 'admin_print_styles', __NAMESPACE__ . '\print_guest_in_own_document', PHP_INT_MIN );
add_action( 'admin_print_scripts', __NAMESPACE__ . '\print_guest_in_own_document', PHP_INT_MIN );
add_action( 'admin_head', __NAMESPACE__ . '\print_guest_in_own_document', PHP_INT_MIN );
add_action( 'customize_controls_print_styles', fn () => print_guest( 'admin' ), PHP_INT_MIN );
add_action( 'init', __NAMESPACE__ . '\register_site_kit', 0 );
add_filter( 'wp_die_handler', __NAMESPACE__ . '\add_guest_to_error_page', PHP_INT_MAX );

/**
 * Uses the first hook in wp-admin's head, which the Customizer also fires before its document has begun.
 */
function print_guest_in_admin(): void {
	if ( did_action( 'admin_xml_ns' ) ) {
		print_guest( 'admin' );
	}
}

/**
 * A plugin's setup wizard often prints a whole document, whose head fires only some of wp-admin's hooks.
 */
function print_guest_in_own_document(): void {
	static $is_printed = false;
	if ( ! $is_printed && isset( $GLOBALS['plugin_page'] ) && ! did_action( 'admin_xml_ns' ) ) {
		$is_printed = true;
		print_guest( 'admin' );
	}
}

/**
 * Prints the guest and the loader of the client. Pages get cached, so nothing here is about the user.
 *
 * @param string $place `front`, `admin`, `login` or `error`.
 */
function print_guest( string $place ): void {
	// The editor's widget previews are whole documents, rendered through REST. Their tools would be duplicates.
	if ( wp_is_serving_rest_request() ) {
		return;
	}
	$settings = array(
		'place'        => $place,
		'hasAbilities' => in_array( $place, DEFAULT_OPT_IN['where'], true ) && has_ability_tools( $place ),
		'clientUrl'    => asset_url( 'client.js' ),
	) + endpoints();
	wp_print_inline_script_tag(
		file_get_contents( asset_path( 'guest.js' ) ),
		array(
			'id'         => 'toolhoist-guest',
			'data-hosts' => implode( ' ', allowed_hosts() ),
		) + KEEP_IN_PLACE
	);
	wp_print_inline_script_tag(
		file_get_contents( asset_path( 'loader.js' ) ),
		array(
			'id'            => 'toolhoist-loader',
			'data-settings' => wp_json_encode( $settings, JSON_UNESCAPED_SLASHES | JSON_HEX_AMP ),
		) + KEEP_IN_PLACE
	);
}

/**
 * The addresses that the client uses. Where wp-admin and the front end have different origins, each keeps to its own,
 * since the two need not share cookies or even a server.
 */
function endpoints(): array {
	$is_split   = origin_of( home_url() ) !== origin_of( admin_url() );
	$is_backend = is_admin() || did_action( 'login_init' );
	$home       = $is_split && $is_backend ? site_url( '/', 'admin' ) : home_url( '/' );
	// A crash may come before WordPress knows its permalinks.
	$has_rest_url = isset( $GLOBALS['wp_rewrite'] ) && ! ( $is_split && $is_backend );

	return array(
		'homeUrl'      => $home,
		'restUrl'      => $has_rest_url ? rest_url() : "{$home}index.php?rest_route=/",
		'bootstrapUrl' => $is_split && ! $is_backend ? "$home?toolhoist_bootstrap" : admin_url( 'admin-ajax.php?action=toolhoist_bootstrap' ),
	);
}

/**
 * Wraps what prints `wp_die()`'s page, the page for a fatal error included. That page has no hook in its head.
 *
 * @param callable $handler What would print it.
 */
function add_guest_to_error_page( callable $handler ): callable {
	return function ( mixed ...$arguments ) use ( $handler ): void {
		// What follows may itself die, if the database has gone.
		remove_filter( 'wp_die_handler', __NAMESPACE__ . '\add_guest_to_error_page', PHP_INT_MAX );
		allow_framing_by_hosts();
		ob_start();
		print_guest( 'error' );
		$scripts = ob_get_clean();
		// A page that has begun already has the guest, and gets no second head.
		ob_start( fn ( string $html ): string => preg_replace_callback( '/<head\b[^>]*>(\s*<meta[^>]*>)*/i', fn ( array $head ): string => $head[0] . $scripts, $html, 1 ) ?? $html );
		try {
			$handler( ...$arguments );
		} finally {
			ob_end_flush();
		}
	};
}

/**
 * Lets script modules depend on `toolhoist/site-kit`, the name that it has on npm.
 */
function register_site_kit(): void {
	wp_register_script_module( 'toolhoist/site-kit', asset_url( 'site-kit.js' ), array(), null );
}

/**
 * Where a built script is on disk.
 *
 * @param string $name A file in the assets folder.
 */
function asset_path( string $name ): string {
	return dirname( PLUGIN_FILE ) . "/assets/$name";
}

/**
 * The address of a built script, which changes whenever the file does.
 *
 * @param string $name A file in the assets folder.
 */
function asset_url( string $name ): string {
	return add_query_arg( 'ver', filemtime( asset_path( $name ) ), plugins_url( "assets/$name", PLUGIN_FILE ) );
}

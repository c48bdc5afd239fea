<?php
/**
 * Turns a plugin on or off as the Plugins screen would, and answers with the reason if that failed.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist\Sandbox;

// Plugins share the global scope, so the request is kept in a constant.
define( 'Toolhoist\Sandbox\REQUEST', json_decode( $_SERVER['TOOLHOIST_INPUT'], true ) );
define( 'WP_ADMIN', true );
require '/wordpress/wp-load.php';
require_once ABSPATH . 'wp-admin/includes/admin.php';

/**
 * Writes the answer.
 *
 * @param ?string $failure Why it failed, as HTML.
 */
function answer( ?string $failure ): void {
	$text = null === $failure ? null : html_entity_decode( wp_strip_all_tags( $failure ) );
	file_put_contents( $_SERVER['TOOLHOIST_RESULT'], wp_json_encode( array( 'failure' => $text ) ) );
}

/**
 * Makes the switch.
 *
 * @param string $plugin A plugin's file or folder, from the plugins' folder.
 * @param string $turn   `on`, `off`, or `again` to run the activation hook of an active plugin too.
 */
function switch_plugin( string $plugin, string $turn ): void {
	$is_named = fn ( string $file ): bool => in_array( $plugin, array( $file, dirname( $file ), basename( "/$file", '.php' ) ), true );
	$file     = current( array_filter( array_keys( get_plugins() ), $is_named ) );
	if ( ! $file ) {
		answer( "There is no plugin \"$plugin\"." );
		return;
	}

	$outcome = null;
	// At shutdown, because many plugins redirect to a welcome screen and exit.
	register_shutdown_function(
		function () use ( $file, $turn, &$outcome ): void {
			// The next page view writes the rules of the code that is then active.
			delete_option( 'rewrite_rules' );
			$reason = is_wp_error( $outcome ) ? $outcome->get_error_message() : 'It exited while loading.';
			answer( is_plugin_active( $file ) === ( 'off' !== $turn ) ? null : $reason );
		}
	);

	wp_set_current_user( current( get_users( array( 'role' => 'administrator', 'orderby' => 'ID', 'fields' => 'ID' ) ) ) );
	if ( 'on' !== $turn ) {
		// A deactivation hook may delete data, which saving a file must not do.
		deactivate_plugins( $file, 'again' === $turn );
	}
	if ( 'off' !== $turn ) {
		$outcome = activate_plugin( $file );
	}
}

switch_plugin( REQUEST['plugin'], REQUEST['turn'] );

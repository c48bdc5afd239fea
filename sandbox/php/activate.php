<?php
/**
 * Activates a plugin as the Plugins screen would, and answers with the reason if that failed.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

define( 'WP_ADMIN', true );
require '/wordpress/wp-load.php';
require_once ABSPATH . 'wp-admin/includes/admin.php';

// At shutdown, because many plugins redirect to a welcome screen and exit.
register_shutdown_function(
	static function (): void {
		$outcome = $GLOBALS['toolhoist_outcome'] ?? null;
		$reason  = is_wp_error( $outcome ) ? wp_strip_all_tags( $outcome->get_error_message() ) : 'It exited while loading.';
		$failure = is_plugin_active( $_SERVER['TOOLHOIST_PLUGIN'] ) ? null : html_entity_decode( $reason );
		file_put_contents( $_SERVER['TOOLHOIST_RESULT'], wp_json_encode( $failure ) );
	}
);

wp_set_current_user( 1 );
$toolhoist_outcome = activate_plugin( $_SERVER['TOOLHOIST_PLUGIN'] );

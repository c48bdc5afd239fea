<?php
/**
 * Keeps a test site off the network, and from calling itself: `php -S` serves one request at a time.
 *
 * @package Toolhoist
 */

add_filter( 'pre_http_request', fn (): WP_Error => new WP_Error( 'offline', 'This site is offline.' ) );
add_filter( 'pre_wp_mail', '__return_true' );
add_filter( 'translations_api', fn (): array => array( 'translations' => array() ) );
remove_action( 'wp_head', 'print_emoji_detection_script', 7 );

// Update checks would log their failure.
foreach ( array( 'core', 'plugins', 'themes' ) as $toolhoist_kind ) {
	remove_action( 'admin_init', "_maybe_update_$toolhoist_kind" );
}

<?php
/**
 * Plugin Name: Toolhoist sandbox
 * Description: Keeps this temporary site offline, and its block editor working behind a service worker.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

add_filter(
	'pre_http_request',
	static fn ( mixed $response ): mixed => $response ?: new WP_Error( 'http_request_failed', 'The sandbox is offline.' ),
	PHP_INT_MAX
);
add_filter( 'pre_wp_mail', static fn ( ?bool $sent ): bool => $sent ?? false, PHP_INT_MAX );

// These could only fail, and would log a warning each time.
foreach ( array( '_maybe_update_core', '_maybe_update_plugins', '_maybe_update_themes' ) as $check ) {
	remove_action( 'admin_init', $check );
}
remove_action( 'load-plugins.php', 'wp_update_plugins' );
remove_action( 'load-themes.php', 'wp_update_themes' );
add_filter( 'should_load_remote_block_patterns', '__return_false' );
add_action( 'wp_dashboard_setup', static fn () => remove_meta_box( 'dashboard_primary', 'dashboard', 'side' ) );

// Emoji images come from another site.
remove_action( 'wp_head', 'print_emoji_detection_script', 7 );
add_action( 'admin_init', static fn () => remove_action( 'admin_print_scripts', 'print_emoji_detection_script' ) );

// WordPress cannot tell that this server sends unknown paths to index.php.
add_filter( 'got_url_rewrite', '__return_true' );

add_action(
	'admin_print_scripts',
	static fn () => wp_print_inline_script_tag( (string) file_get_contents( __DIR__ . '/sandbox.js' ) ),
	0
);

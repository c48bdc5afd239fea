<?php
/**
 * Plugin Name: Toolhoist sandbox
 * Description: Keeps this site offline, and fits it to a browser tab.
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

// A prepared site may wait for months, and must be the same whenever it begins.
add_action(
	'muplugins_loaded',
	static function (): void {
		global $wpdb;
		if ( wp_installing() ) {
			return;
		}
		$began = (int) get_option( 'toolhoist_site_began' );
		if ( update_option( 'toolhoist_site_began', (string) TOOLHOIST_SITE_BEGAN, true ) && $began ) {
			$postpone = "UPDATE $wpdb->options SET option_value = option_value + %d WHERE option_name LIKE %s";
			$wpdb->query( $wpdb->prepare( $postpone, TOOLHOIST_SITE_BEGAN - $began, '%' . $wpdb->esc_like( '_transient_timeout_' ) . '%' ) );
		}
	}
);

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

// The sandbox follows what is done on the Plugins screen.
add_action(
	'update_option_active_plugins',
	static fn ( mixed $old, mixed $active ) => headers_sent() || header( 'Toolhoist-Active-Plugins: ' . wp_json_encode( array_values( (array) $active ) ) ),
	10,
	2
);

// WordPress cannot tell that this server sends unknown paths to index.php.
add_filter( 'got_url_rewrite', '__return_true' );

// The passwords are public, so a slow hash would protect nothing.
add_filter( 'wp_hash_password_options', static fn (): array => array( 'cost' => 4 ) );

// The editors' welcome guides show pictures from another site.
add_filter(
	'default_user_metadata',
	static fn ( mixed $value, int $user, string $key ): mixed => 'wp_persisted_preferences' !== $key ? $value : array(
		'core/edit-post' => array( 'welcomeGuide' => false ),
		'core/edit-site' => array( 'welcomeGuide' => false ),
		'_modified'      => gmdate( 'c' ),
	),
	PHP_INT_MAX,
	3
);

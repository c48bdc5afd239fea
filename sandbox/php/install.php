<?php
/**
 * Installs WordPress.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

define( 'WP_INSTALLING', true );
require '/wordpress/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

// With a structure in place, the installer does not try each one against the network.
add_action( 'populate_options', static fn () => add_option( 'permalink_structure', '/%postname%/' ) );

wp_install( 'Toolhoist Sandbox', 'admin', 'admin@example.com', true, '', 'password' );
update_option( 'show_avatars', 0 );
// The first page of wp-admin would find this out with three requests.
update_site_option( 'can_compress_scripts', 0 );
file_put_contents( $_SERVER['TOOLHOIST_RESULT'], 'true' );

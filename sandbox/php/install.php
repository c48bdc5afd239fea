<?php
/**
 * Installs WordPress, and answers with the versions in use.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

define( 'WP_INSTALLING', true );
require '/wordpress/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

// The password is public, so a slow hash would protect nothing.
add_filter( 'wp_hash_password_options', static fn (): array => array( 'cost' => 4 ) );
// With a structure in place, the installer does not try each one against the network.
add_action( 'populate_options', static fn () => add_option( 'permalink_structure', '/%postname%/' ) );

$administrator = wp_install( 'Toolhoist Sandbox', 'admin', 'admin@example.com', true, '', 'password' )['user_id'];
update_option( 'show_avatars', 0 );
update_user_meta(
	$administrator,
	'wp_persisted_preferences',
	array(
		'core/edit-post' => array( 'welcomeGuide' => false ),
		'core/edit-site' => array( 'welcomeGuide' => false ),
		'_modified'      => gmdate( 'c' ),
	)
);
// The first page view writes the rules, with those of the plugins.
delete_option( 'rewrite_rules' );

$versions = array(
	'wordpress' => $wp_version,
	'php'       => PHP_VERSION,
);
file_put_contents( $_SERVER['TOOLHOIST_RESULT'], wp_json_encode( $versions ) );

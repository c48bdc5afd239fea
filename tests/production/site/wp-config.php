<?php
/**
 * One WordPress under several names, and a network beside it. The first label of the name picks the set-up.
 *
 * @package Toolhoist
 */

$toolhoist_address = 'https://' . $_SERVER['HTTP_HOST'];
define( 'TEST_SETUP', strtok( $_SERVER['HTTP_HOST'], '.' ) );

if ( 'network' === TEST_SETUP && is_file( ABSPATH . 'network-is-installed' ) ) {
	define( 'MULTISITE', true );
	define( 'SUBDOMAIN_INSTALL', false );
	define( 'DOMAIN_CURRENT_SITE', $_SERVER['HTTP_HOST'] );
	define( 'PATH_CURRENT_SITE', '/' );
} else {
	define( 'WP_HOME', str_replace( '//back.', '//front.', $toolhoist_address ) );
	define( 'WP_SITEURL', str_replace( '//front.', '//back.', $toolhoist_address ) );
}
if ( 'offloaded' === TEST_SETUP ) {
	define( 'WP_PLUGIN_URL', str_replace( 'offloaded.site', 'cdn.other', $toolhoist_address ) . '/wp-content/plugins' );
}

define( 'DB_HOST', 'localhost:' . dirname( ABSPATH ) . '/mariadb.sock' );
define( 'DB_NAME', 'wordpress' );
define( 'DB_USER', 'root' );
define( 'DB_PASSWORD', '' );
define( 'DB_CHARSET', 'utf8mb4' );
define( 'WP_DEBUG', true );
define( 'WP_DEBUG_DISPLAY', false );
define( 'WP_DEBUG_LOG', dirname( ABSPATH ) . '/php.log' );
define( 'WP_HTTP_BLOCK_EXTERNAL', true );
define( 'DISABLE_WP_CRON', true );

$table_prefix = 'network' === TEST_SETUP ? 'network_' : 'wp_';

require_once ABSPATH . 'wp-settings.php';

<?php
/**
 * The configuration of every test site. What differs between them is in constants.json.
 *
 * @package Toolhoist
 */

foreach ( json_decode( file_get_contents( ABSPATH . 'constants.json' ), true ) as $toolhoist_name => $toolhoist_value ) {
	define( $toolhoist_name, $toolhoist_value );
}

define( 'DB_NAME', 'wordpress' );
define( 'WP_DEBUG', true );
define( 'WP_DEBUG_DISPLAY', false );
define( 'WP_HTTP_BLOCK_EXTERNAL', true );
define( 'DISABLE_WP_CRON', true );
define( 'FS_METHOD', 'direct' );

$table_prefix = 'wp_';

require_once ABSPATH . 'wp-settings.php';

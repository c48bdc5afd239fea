<?php
/**
 * The sandbox site's configuration. WP_HOME, TOOLHOIST_ALLOWED_HOSTS and a Blueprint's constants are defined before
 * it runs.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

$defaults = array(
	'WP_SITEURL'                 => WP_HOME,
	'DB_NAME'                    => 'wordpress',
	'DB_USER'                    => '',
	'DB_PASSWORD'                => '',
	'DB_HOST'                    => '',
	'DB_CHARSET'                 => 'utf8mb4',
	'DB_COLLATE'                 => '',
	// The default needs shared memory, which PHP in a browser lacks.
	'SQLITE_JOURNAL_MODE'        => 'MEMORY',
	'WP_ENVIRONMENT_TYPE'        => 'local',
	// Notices go to the log. On the page they would break JSON responses.
	'WP_DEBUG'                   => true,
	'WP_DEBUG_DISPLAY'           => false,
	'DISABLE_WP_CRON'            => true,
	'AUTOMATIC_UPDATER_DISABLED' => true,
	'FS_METHOD'                  => 'direct',
	// Single files are sent at once, while joining them would wait for PHP.
	'CONCATENATE_SCRIPTS'        => false,
);
foreach ( $defaults as $name => $value ) {
	defined( $name ) || define( $name, $value );
}
unset( $defaults, $name, $value );

$table_prefix = 'wp_';

require_once ABSPATH . 'wp-settings.php';

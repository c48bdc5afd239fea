<?php
/**
 * The sandbox site's configuration. WP_HOME and TOOLHOIST_ALLOWED_HOSTS are defined before it runs.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

define( 'WP_SITEURL', WP_HOME );
define( 'DB_NAME', 'wordpress' );
define( 'DB_USER', '' );
define( 'DB_PASSWORD', '' );
define( 'DB_HOST', '' );
define( 'DB_CHARSET', 'utf8mb4' );
define( 'DB_COLLATE', '' );
// The default needs shared memory, which PHP in a browser lacks.
define( 'SQLITE_JOURNAL_MODE', 'MEMORY' );

define( 'WP_ENVIRONMENT_TYPE', 'local' );
// Notices go to the browser's console. On the page they would break JSON responses.
define( 'WP_DEBUG', true );
define( 'WP_DEBUG_DISPLAY', false );
define( 'DISABLE_WP_CRON', true );
define( 'AUTOMATIC_UPDATER_DISABLED', true );
define( 'FS_METHOD', 'direct' );
// The server sends single files at once, while joining them would wait for PHP.
define( 'CONCATENATE_SCRIPTS', false );

$table_prefix = 'wp_';

require_once ABSPATH . 'wp-settings.php';

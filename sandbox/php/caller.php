<?php
/**
 * Runs before every script. Where WordPress's own code complains, logs the plugin or theme that called it.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

set_error_handler(
	static function ( int $level, string $message, string $file ): bool {
		$extension = '#/wp-content/(plugins|themes|mu-plugins)/(?!toolhoist-sandbox\.php)#';
		if ( error_reporting() & $level && ! preg_match( $extension, $file ) ) {
			foreach ( debug_backtrace( DEBUG_BACKTRACE_IGNORE_ARGS ) as $frame ) {
				if ( preg_match( $extension, $frame['file'] ?? '' ) ) {
					error_log( "Called from $frame[file]:$frame[line]" );
					break;
				}
			}
		}

		// PHP goes on to log the complaint itself.
		return false;
	}
);

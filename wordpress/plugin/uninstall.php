<?php
/**
 * Forgets the settings when the plugin is deleted, so that a later install trusts nobody.
 *
 * @package Toolhoist
 */

defined( 'WP_UNINSTALL_PLUGIN' ) || exit;

delete_option( 'toolhoist_settings' );
delete_transient( 'toolhoist_refusals' );

if ( is_multisite() ) {
	foreach ( get_sites( 'fields=ids&number=0' ) as $toolhoist_site ) {
		delete_blog_option( $toolhoist_site, 'toolhoist_settings' );
	}
}

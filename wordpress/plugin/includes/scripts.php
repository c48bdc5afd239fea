<?php
/**
 * Prints the guest ahead of every plugin script, and registers the site kit.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

add_action( 'wp_head', fn () => print_guest( 'front' ), PHP_INT_MIN );
add_action( 'login_enqueue_scripts', fn () => print_guest( 'login' ), PHP_INT_MIN );
add_action( 'admin_enqueue_scripts', __NAMESPACE__ . '\print_guest_in_admin', PHP_INT_MIN );
add_action( 'customize_controls_print_styles', fn () => print_guest( 'admin' ), PHP_INT_MIN );
add_action( 'init', __NAMESPACE__ . '\register_site_kit', 0 );

/**
 * Uses the first hook in wp-admin's head, which the Customizer also fires before its document has begun.
 */
function print_guest_in_admin(): void {
	if ( did_action( 'admin_xml_ns' ) ) {
		print_guest( 'admin' );
	}
}

/**
 * Prints the guest and the loader of the REST client. Pages get cached, so nothing here is about the user.
 *
 * @param string $place `front`, `admin` or `login`.
 */
function print_guest( string $place ): void {
	// The editor's widget previews are whole documents, rendered through REST. Their tools would be duplicates.
	if ( wp_is_serving_rest_request() ) {
		return;
	}
	$settings = array(
		'place'        => $place,
		'hasAbilities' => has_ability_tools( $place ),
		'clientUrl'    => asset_url( 'client.js' ),
		'homeUrl'      => home_url( '/' ),
		'restUrl'      => rest_url(),
		'bootstrapUrl' => admin_url( 'admin-ajax.php?action=toolhoist_bootstrap' ),
	);
	wp_print_inline_script_tag(
		file_get_contents( asset_path( 'guest.js' ) ),
		array(
			'id'         => 'toolhoist-guest',
			'data-hosts' => implode( ' ', allowed_hosts() ),
		)
	);
	wp_print_inline_script_tag(
		file_get_contents( asset_path( 'loader.js' ) ),
		array(
			'id'            => 'toolhoist-loader',
			'data-settings' => wp_json_encode( $settings, JSON_UNESCAPED_SLASHES | JSON_HEX_AMP ),
		)
	);
}

/**
 * Lets script modules depend on `toolhoist/site-kit`, the name that it has on npm.
 */
function register_site_kit(): void {
	wp_register_script_module( 'toolhoist/site-kit', asset_url( 'site-kit.js' ), array(), null );
}

/**
 * Where a built script is on disk.
 *
 * @param string $name A file in the assets folder.
 */
function asset_path( string $name ): string {
	return dirname( PLUGIN_FILE ) . "/assets/$name";
}

/**
 * The address of a built script, which changes whenever the file does.
 *
 * @param string $name A file in the assets folder.
 */
function asset_url( string $name ): string {
	return add_query_arg( 'ver', filemtime( asset_path( $name ) ), plugins_url( "assets/$name", PLUGIN_FILE ) );
}

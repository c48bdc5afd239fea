<?php
/**
 * Plugin Name: Probe
 * Description: Users, switches and odd responses for the tests. It logs anyone in, so it must never run on a real site.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Probe;

require __DIR__ . '/abilities.php';

/**
 * A switch that a test has set through `?probe=set`.
 *
 * @param string $name The switch.
 */
function setting( string $name ): ?string {
	return get_option( 'probe' )[ $name ] ?? null;
}

/**
 * Counts a run of something that must not run twice, or at all.
 */
function count_run(): int {
	update_option( 'probe_runs', (int) get_option( 'probe_runs' ) + 1 );
	return (int) get_option( 'probe_runs' );
}

/**
 * Answers `?probe=ACTION`.
 */
function answer(): void {
	$query = wp_unslash( $_GET );
	switch ( $query['probe'] ?? '' ) {
		case 'reset':
			delete_option( 'probe_runs' );
			// Falls through.
		case 'set':
			update_option( 'probe', $query );
			if ( isset( $query['user'] ) ) {
				$user = get_user_by( 'login', $query['user'] );
				$user ? wp_set_auth_cookie( $user->ID ) : wp_clear_auth_cookie();
			}
			isset( $query['to'] ) ? wp_redirect( $query['to'] ) : wp_send_json( true );
			exit;
		case 'runs':
			wp_send_json( (int) get_option( 'probe_runs' ) );
			break;
		case 'redirect':
			wp_redirect( $query['to'] ?? $_SERVER['REQUEST_URI'], (int) ( $query['status'] ?? 302 ) );
			exit;
		case 'bytes':
			header( "Content-Type: {$query['type']}" );
			exit( file_get_contents( 'php://input' ) );
		case 'die':
			wp_die( 'The probe has given up.', 'Probe', 418 );
			break;
		case 'fatal':
			no_such_function();
			break;
		case 'echo':
			wp_send_json(
				array(
					'method' => $_SERVER['REQUEST_METHOD'],
					'nonce'  => isset( $_SERVER['HTTP_X_WP_NONCE'] ),
					'form'   => (object) wp_unslash( $_POST ),
					'body'   => file_get_contents( 'php://input' ),
				)
			);
	}
}
add_action( 'init', __NAMESPACE__ . '\answer' );

register_activation_hook(
	__FILE__,
	function (): void {
		add_filter( 'wp_hash_password_options', fn (): array => array( 'cost' => 4 ) );
		foreach ( array( 'editor', 'subscriber' ) as $role ) {
			get_user_by( 'id', wp_create_user( $role, 'password', "$role@site.example" ) )->set_role( $role );
		}
	}
);

// Changing `epoch` expires every nonce and leaves the login alone.
add_filter( 'salt', fn ( string $salt, string $scheme ): string => 'nonce' === $scheme ? $salt . setting( 'epoch' ) : $salt, 10, 2 );

// Before WordPress 7.1 the run route did not cast input to its schema.
add_filter(
	'rest_endpoints',
	function ( array $routes ): array {
		foreach ( setting( 'uncast' ) ? preg_grep( '#/run$#', array_keys( $routes ) ) : array() as $route ) {
			unset( $routes[ $route ][0]['args']['input']['sanitize_callback'] );
		}
		return $routes;
	}
);

// A plugin script that runs as early as any can, and needs the guest.
foreach ( array( 'wp_head', 'admin_enqueue_scripts', 'login_enqueue_scripts', 'customize_controls_print_styles' ) as $hook ) {
	add_action(
		$hook,
		function (): void {
			if ( setting( 'early' ) && ( ! is_admin() || did_action( 'admin_xml_ns' ) ) ) {
				wp_print_inline_script_tag( 'document.modelContext.registerTool({ name: "early" + location.pathname.split("/").pop(), description: "Early.", execute: () => document.compatMode });' );
			}
		},
		-1000
	);
}

// As a multilingual plugin may: the REST root has a query, and a request in the wrong language is redirected.
add_filter( 'rest_url', fn ( string $url ): string => setting( 'language' ) ? add_query_arg( 'lang', 'old', $url ) : $url );
add_action(
	'rest_api_init',
	function (): void {
		if ( 'old' === ( $_GET['lang'] ?? '' ) ) {
			wp_redirect( add_query_arg( 'lang', 'new' ), 301 );
			exit;
		}
	}
);

// Some other plugin's policy.
add_action( 'login_init', fn () => setting( 'policy' ) && header( 'Content-Security-Policy: ' . setting( 'policy' ), ! setting( 'append' ) ), 20 );
add_action( 'send_headers', fn () => setting( 'frames' ) && header( 'X-Frame-Options: ' . setting( 'frames' ) ) );

// As a cache plugin does, to whatever it serves.
if ( setting( 'signed' ) ) {
	add_action( 'shutdown', fn () => isset( $_GET['probe'] ) || print( "\n<!-- Cached at noon -->\n<!-- 0.1 s -->" ) );
}

add_filter( 'default_option_toolhoist_settings', fn ( mixed $none ): mixed => setting( 'editor' ) ? array( 'editor_tools' => true ) : $none, 20 );

// A plugin with Abilities in the browser.
add_action(
	'admin_enqueue_scripts',
	function (): void {
		if ( setting( 'browser' ) ) {
			array_map( 'wp_enqueue_script', array( 'wp-data', 'wp-i18n', 'wp-api-fetch', 'wp-url' ) );
			wp_enqueue_script_module( 'probe', plugins_url( 'browser.js', __FILE__ ), array( '@wordpress/abilities', '@wordpress/core-abilities' ), '1' );
		}
	}
);

// A translation that replaces every word.
add_filter( 'gettext_toolhoist', fn ( string $text ): string => setting( 'translated' ) ? '¤' : $text );

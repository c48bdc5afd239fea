<?php
/**
 * Notes where each Ability was registered, and which ones WordPress refused. Core keeps neither.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

use Throwable;
use WP_Abilities_Registry;

defined( 'ABSPATH' ) || exit;

const REGISTRARS         = array( 'wp_register_ability', 'WP_Abilities_Registry::register' );
const REFUSALS_TRANSIENT = 'toolhoist_refusals';

add_filter( 'wp_register_ability_args', __NAMESPACE__ . '\note_registration', PHP_INT_MAX, 2 );
add_action( 'wp_abilities_api_init', __NAMESPACE__ . '\note_timely_callbacks', PHP_INT_MAX );
add_action( 'doing_it_wrong_run', __NAMESPACE__ . '\note_refusal', 10, 2 );

/**
 * What this request has seen: `registrations` by name, `refusals` by name and place, and the `timely` callbacks.
 */
function ledger(): object {
	static $ledger;
	$ledger ??= (object) array_fill_keys( array( 'registrations', 'refusals', 'timely' ), array() );

	return $ledger;
}

/**
 * Notes an Ability that WordPress is about to register.
 *
 * @param mixed  $args Its arguments.
 * @param string $name Its name.
 */
function note_registration( mixed $args, string $name ): mixed {
	ledger()->registrations[ $name ] = compact( 'args' ) + registering_call();
	return $args;
}

/**
 * Notes an Ability that opts in and that WordPress refuses. It may be too early to translate, so only facts are kept.
 *
 * @param mixed $refuser The function that complains.
 * @param mixed $message Its complaint, as HTML.
 */
function note_refusal( mixed $refuser, mixed $message ): void {
	if ( ! in_array( $refuser, REGISTRARS, true ) ) {
		return;
	}
	$call                = registering_call();
	list( $name, $args ) = $call['given'];
	if ( ! asks_to_be_tool( $args ) ) {
		return;
	}
	$category = $args['category'] ?? null;
	$code     = match ( true ) {
		'wp_register_ability' === $refuser => 'wrong_hook',
		wp_has_ability( $name ) => 'duplicate_name',
		! preg_match( '#^[a-z0-9-]+/[a-z0-9-]+$#', $name ) => 'invalid_name',
		is_string( $category ) && ! wp_has_ability_category( $category ) => 'unknown_category',
		default => 'invalid_arguments',
	};
	// The last one is this complaint's own.
	$hook = array_slice( $GLOBALS['wp_current_filter'], 0, -1 );

	ledger()->refusals[ "$name {$call['file']}:{$call['line']}" ] = compact( 'name', 'code', 'message' ) + array(
		'category' => is_string( $category ) ? $category : '',
		'hook'     => (string) end( $hook ),
		'file'     => $call['file'],
		'line'     => $call['line'],
	);
	if ( 'wrong_hook' === $code ) {
		add_action( 'shutdown', __NAMESPACE__ . '\remember_refusals' );
	}
}

/**
 * The call that is registering an Ability: its name and arguments as `given`, and its `file` and `line`.
 */
function registering_call(): array {
	$call = array();
	// phpcs:ignore WordPress.PHP.DevelopmentFunctions.error_log_debug_backtrace -- Core offers no other way to the caller.
	foreach ( debug_backtrace( 0, 9 ) as $frame ) {
		$callee = isset( $frame['class'] ) ? "{$frame['class']}::{$frame['function']}" : $frame['function'];
		if ( in_array( $callee, REGISTRARS, true ) ) {
			$call = array( 'given' => $call['given'] ?? $frame['args'] );
		}
		// A call made by array_map() and the like has no file, so the frame around it stands in.
		if ( $call && isset( $frame['file'] ) ) {
			$call += wp_array_slice_assoc( $frame, array( 'file', 'line' ) );
		}
	}
	return $call + array(
		'given' => array( '', array() ),
		'file'  => '',
		'line'  => 0,
	);
}

/**
 * Whether an Ability's arguments opt in, or try to.
 *
 * @param mixed $args The arguments.
 */
function asks_to_be_tool( mixed $args ): bool {
	return is_array( $args ) && ( read_opt_in( ( (array) ( $args['meta'] ?? array() ) )['webmcp'] ?? false ) || misplaced_opt_in( $args ) );
}

/**
 * The path of a key that was meant to be `meta.webmcp`, if there is one.
 *
 * @param array $args An Ability's arguments.
 */
function misplaced_opt_in( array $args ): ?string {
	$meta    = (array) ( $args['meta'] ?? array() );
	$holders = array(
		''                  => $args,
		'meta.'             => $meta,
		'meta.annotations.' => (array) ( $meta['annotations'] ?? array() ),
	);
	foreach ( array_key_exists( 'webmcp', $meta ) ? array() : $holders as $path => $holder ) {
		$key = current( preg_grep( '/^web[-_]?mcp$/i', array_keys( array_filter( $holder ) ) ) );
		if ( $key ) {
			return $path . $key;
		}
	}
	return null;
}

/**
 * A wrong hook such as `admin_menu` fires only for some pages, so what an administrator meets there is kept for the report.
 */
function remember_refusals(): void {
	if ( ! did_action( 'init' ) || wp_doing_ajax() || ! current_user_can( 'manage_options' ) ) {
		return;
	}
	$known = remembered_refusals();
	$new   = array_filter( array_diff_key( ledger()->refusals, $known ), fn ( array $refusal ): bool => 'wrong_hook' === $refusal['code'] );
	if ( $new ) {
		$stamped = array_map( fn ( array $refusal ): array => $refusal + array( 'stamp' => code_stamp( $refusal['file'] ) ), $new );
		set_transient( REFUSALS_TRANSIENT, $known + $stamped, HOUR_IN_SECONDS );
	}
}

/**
 * The refusals of earlier requests whose code has not changed since.
 */
function remembered_refusals(): array {
	return array_filter(
		get_transient( REFUSALS_TRANSIENT ) ?: array(),
		fn ( array $refusal ): bool => code_stamp( $refusal['file'] ) === $refusal['stamp']
	);
}

/**
 * Changes when a file does, or when a plugin or theme is switched.
 *
 * @param string $file An absolute path.
 */
function code_stamp( string $file ): string {
	return md5( wp_json_encode( array( is_file( $file ) ? md5_file( $file ) : '', get_option( 'active_plugins' ), get_stylesheet() ) ) );
}

/**
 * Notes the callbacks that the right hook has run.
 */
function note_timely_callbacks(): void {
	ledger()->timely = callbacks_of( 'wp_abilities_api_init' );
}

/**
 * A hook's callbacks, by WordPress's id for each.
 *
 * @param string $hook A hook that has callbacks.
 * @return callable[]
 */
function callbacks_of( string $hook ): array {
	return wp_list_pluck( array_replace( array(), ...$GLOBALS['wp_filter'][ $hook ]->callbacks ), 'function' );
}

/**
 * Runs the callbacks that WordPress never will, so that it refuses their Abilities where that can be seen: those on a
 * hook with a similar name, and those added to the right hook after it fired.
 */
function provoke_refusals(): void {
	rest_get_server();
	$registry = WP_Abilities_Registry::get_instance();
	foreach ( preg_grep( '/^(wp_)?abilit(y|ies)(_api)?_init$/', array_keys( $GLOBALS['wp_filter'] ) ) as $hook ) {
		$before = ledger()->refusals;
		foreach ( array_diff_key( callbacks_of( $hook ), ledger()->timely ) as $callback ) {
			try {
				$callback( $registry );
			} catch ( Throwable ) {
				// Code that has never run may well be broken. The rest of the report still holds.
				continue;
			}
		}
		foreach ( array_keys( array_diff_key( ledger()->refusals, $before ) ) as $key ) {
			ledger()->refusals[ $key ]['hook'] = $hook;
		}
	}
}

<?php
/**
 * Plugin Name: Mistakes
 * Description: Abilities that want to be tools, with the mistakes that authors make.
 *
 * @package Toolhoist
 */

namespace Mistakes;

/**
 * The arguments of a sound Ability, with some changed.
 *
 * @param mixed $opt_in  Its `meta.webmcp`.
 * @param array $changes What else differs.
 */
function args( mixed $opt_in = true, array $changes = array() ): array {
	return $changes + array(
		'label'               => 'Label',
		'description'         => 'Description.',
		'category'            => 'site',
		'execute_callback'    => '__return_true',
		'permission_callback' => '__return_true',
		'meta'                => array(
			'show_in_rest' => true,
			'webmcp'       => $opt_in,
		),
	);
}

/**
 * Registers on the right hook.
 */
function register(): void {
	wp_register_ability( 'm/sound', args( array( 'capability' => 'edit_posts' ) ) );
	wp_register_ability( 'm/for-admin', args( 'admin' ) );
	wp_register_ability( 'm/for-visitor', args( json_decode( '{ "admin": false, "visitor": true }', true ) ) );
	wp_register_ability( 'm/for-both', args( array_fill_keys( array( 'admin', 'visitor' ), true ) ) );
	wp_register_ability( 'm/for-nobody', args( array( 'admin' => false ) ) );
	wp_register_ability( 'm/no-rest', args( true, array( 'meta' => array( 'webmcp' => true ) ) ) );
	wp_register_ability( 'm/mixed', args( json_decode( '{ "where": "front", "visitor": true }', true ) ) );
	wp_register_ability( 'm/bad-where', args( array( 'where' => 'frontend' ) ) );
	wp_register_ability( 'm/yes', args( 'yes' ) );
	wp_register_ability( 'm/camel', args( true, array( 'meta' => array( 'webMCP' => true ) ) ) );
	wp_register_ability( 'm/under_score', args() );
	wp_register_ability( 'm/not_a_tool', args( false ) );
	wp_register_ability( 'm/category', args( true, array( 'category' => 'shop' ) ) );
	wp_register_ability( 'm/no-callback', args( true, array( 'execute_callback' => 'missing' ) ) );
	wp_register_ability( 'm/twice', args() );
	wp_register_ability( 'm/twice', args() );
	wp_register_ability( 'm/filtered', args() );
	wp_register_ability( 'm/removed', args() );
	wp_unregister_ability( 'm/removed' );
}
add_action( 'wp_abilities_api_init', __NAMESPACE__ . '\register' );

add_filter( 'toolhoist_ability_webmcp', fn ( $opt_in, $ability ) => 'm/filtered' === $ability->get_name() ? false : $opt_in, 10, 2 );

wp_register_ability( 'm/on-load', args() );
add_action( 'init', fn () => wp_register_ability( 'm/on-init', args() ) );
add_action( 'rest_api_init', fn () => wp_register_ability( 'm/on-rest', args() ) );
add_action( 'admin_menu', fn () => wp_register_ability( 'm/on-menu', args() ) );
add_action( 'abilities_api_init', fn () => wp_register_ability( 'm/old-hook', args() ) );

foreach ( array( 'init', 'abilities_api_init', 'wp_abilities_api_init' ) as $hook ) {
	add_action( $hook, fn () => wp_register_ability( 'm/every-hook', args() ) );
}

add_action(
	'wp_loaded',
	function (): void {
		wp_get_abilities();
		add_action( 'wp_abilities_api_init', fn () => wp_register_ability( 'm/late', args() ) );
	}
);

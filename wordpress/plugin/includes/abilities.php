<?php
/**
 * Decides which Abilities are offered as tools.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

use WP_Ability;

defined( 'ABSPATH' ) || exit;

/**
 * Every Ability that opts in, by name, with its options and, if it must be left out, the reason.
 *
 * @return array<string, array{ability: WP_Ability, options: array, problem: ?array}>
 */
function opted_in_abilities(): array {
	$found = array();
	foreach ( function_exists( 'wp_get_abilities' ) ? wp_get_abilities() : array() as $ability ) {
		/**
		 * Filters whether, where and to whom an Ability is offered as a tool.
		 *
		 * @param bool|string|array $opt_in  The Ability's `meta.webmcp`, or false.
		 * @param WP_Ability        $ability The Ability.
		 */
		$entry = read_opt_in( apply_filters( 'toolhoist_ability_webmcp', $ability->get_meta_item( 'webmcp', false ), $ability ) );
		if ( ! $entry ) {
			continue;
		}
		if ( ! $ability->get_meta_item( 'show_in_rest' ) ) {
			$entry['problem'] ??= problem(
				'not_in_rest',
				__( 'Tools run through the REST API, which does not serve it.', 'toolhoist' ),
				__( 'Set meta.show_in_rest to true.', 'toolhoist' )
			);
		}
		$found[ $ability->get_name() ] = compact( 'ability' ) + $entry;
	}
	return $found;
}

/**
 * Whether any Ability opts in for a place, for anyone. If none does, its pages make no bootstrap request.
 *
 * @param string $place The kind of page.
 */
function has_ability_tools( string $place ): bool {
	foreach ( opted_in_abilities() as $entry ) {
		// An Ability that is left out needs the request only so that an administrator hears why.
		if ( in_array( $place, $entry['problem'] ? array( 'admin' ) : $entry['options']['where'], true ) ) {
			return true;
		}
	}
	return false;
}

/**
 * The Abilities that the current user may see as tools.
 *
 * @return array[]
 */
function visible_abilities(): array {
	$visible = array();
	foreach ( opted_in_abilities() as $entry ) {
		if ( ! $entry['problem'] && is_visible( $entry['options'] ) ) {
			$visible[] = describe( $entry['ability'], $entry['options'] );
		}
	}
	return $visible;
}

/**
 * An Ability in the shape of core's REST listing, which visitors cannot read, with its place and hints.
 *
 * @param WP_Ability $ability The Ability.
 * @param array      $options Its opt-in, with defaults.
 */
function describe( WP_Ability $ability, array $options ): array {
	$annotations = $ability->get_meta_item( 'annotations' );

	return array(
		'name'          => $ability->get_name(),
		'label'         => $ability->get_label(),
		'description'   => $ability->get_description(),
		'input_schema'  => client_schema( $ability->get_input_schema() ),
		'output_schema' => client_schema( $ability->get_output_schema() ),
		'meta'          => array( 'annotations' => $annotations ),
	) + placement( $options, $annotations );
}

/**
 * A schema without what is only for the server. The client turns it into current JSON Schema.
 *
 * @param array $schema An Ability's schema, or an empty array if it has none.
 */
function client_schema( array $schema ): array {
	// New in WordPress 7.1.
	return function_exists( 'wp_prepare_json_schema_for_client' ) ? wp_prepare_json_schema_for_client( $schema ) : without_callbacks( $schema );
}

/**
 * Removes the callbacks from a schema. Encoding one would publish the object that it belongs to.
 *
 * @param array $schema A schema, or any array within one.
 */
function without_callbacks( array $schema ): array {
	$kept = array_filter( $schema, fn ( mixed $value, int|string $key ): bool => ! ( str_ends_with( "$key", '_callback' ) && is_callable( $value, true ) ), ARRAY_FILTER_USE_BOTH );

	return array_map( fn ( mixed $value ): mixed => is_array( $value ) ? without_callbacks( $value ) : $value, $kept );
}

<?php
/**
 * Turns the schemas of Abilities into JSON Schema that agents accept.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

/**
 * A schema as core's own listing gives it, ready to be encoded.
 *
 * @param array $schema An Ability's schema, or an empty array if it has none.
 */
function client_schema( array $schema ): object {
	// New in WordPress 7.1.
	if ( function_exists( 'wp_prepare_json_schema_for_client' ) ) {
		$schema = wp_prepare_json_schema_for_client( $schema );
	}
	return with_objects( $schema );
}

/**
 * Marks the objects in a schema as objects, since PHP would encode the empty ones as lists.
 *
 * The proxy repairs these too, but a site that is not embedded has no proxy.
 *
 * @param mixed $schema A schema, or a boolean in its place.
 */
function with_objects( mixed $schema ): mixed {
	if ( ! is_array( $schema ) ) {
		return $schema;
	}
	foreach ( array_filter( $schema, 'is_array' ) as $keyword => $value ) {
		$schema[ $keyword ] = match ( $keyword ) {
			'properties', 'patternProperties', 'definitions' => (object) array_map( __FUNCTION__, $value ),
			'anyOf', 'oneOf', 'allOf' => array_map( __FUNCTION__, $value ),
			'items' => isset( $value[0] ) ? array_map( __FUNCTION__, $value ) : with_objects( $value ),
			'additionalProperties', 'not' => with_objects( $value ),
			default => $value,
		};
	}
	return (object) $schema;
}

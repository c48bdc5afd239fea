<?php
/**
 * Decides which Abilities are offered as tools, where and to whom. Nothing here authorises a call.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

use WP_Ability;

defined( 'ABSPATH' ) || exit;

const DEFAULT_OPT_IN = array(
	'where'       => array( 'front', 'admin' ),
	'capability'  => null,
	'visitors'    => false,
	'annotations' => array(),
);

/**
 * Every Ability that opts in, with its options and, if it must be left out, the reason.
 *
 * @return array<array{ability: WP_Ability, options: array, problem: ?string}>
 */
function opted_in_abilities(): array {
	$found = array();
	foreach ( function_exists( 'wp_get_abilities' ) ? wp_get_abilities() : array() as $ability ) {
		/**
		 * Filters whether, where and to whom an Ability is offered as a tool.
		 *
		 * @param bool|array $opt_in  The Ability's `meta.webmcp`, or false.
		 * @param WP_Ability $ability The Ability.
		 */
		$opt_in = apply_filters( 'toolhoist_ability_webmcp', $ability->get_meta_item( 'webmcp', false ), $ability );
		if ( ! $opt_in && ! is_array( $opt_in ) ) {
			continue;
		}
		$options          = ( is_array( $opt_in ) ? $opt_in : array() ) + DEFAULT_OPT_IN;
		$options['where'] = array_values( (array) $options['where'] );
		$remedy           = opt_in_remedy( $ability, $opt_in, $options );
		$found[]          = array(
			'ability' => $ability,
			'options' => $options,
			/* translators: 1: An Ability's name. 2: What to do about it. */
			'problem' => $remedy ? sprintf( __( 'The Ability %1$s is not offered as a tool. %2$s', 'toolhoist' ), $ability->get_name(), $remedy ) : null,
		);
	}
	return $found;
}

/**
 * What to mend in an opt-in, if anything. A misspelt option must not show a tool to more people than was meant.
 *
 * @param WP_Ability $ability The Ability.
 * @param mixed      $opt_in  Its opt-in, as given.
 * @param array      $options Its opt-in, with defaults.
 */
function opt_in_remedy( WP_Ability $ability, mixed $opt_in, array $options ): ?string {
	$unknown = array_keys( array_diff_key( $options, DEFAULT_OPT_IN ) );
	$places  = array_filter( $options['where'], fn ( mixed $place ): bool => in_array( $place, DEFAULT_OPT_IN['where'], true ) );

	return match ( true ) {
		true !== $opt_in && ! is_array( $opt_in ) => __( 'Set meta.webmcp to true or to an array of options.', 'toolhoist' ),
		/* translators: %s: Names of options. */
		array() !== $unknown => sprintf( __( 'meta.webmcp takes where, capability, visitors and annotations, but not: %s.', 'toolhoist' ), implode( ', ', $unknown ) ),
		$places !== $options['where'] => __( 'meta.webmcp.where may list only “front” and “admin”.', 'toolhoist' ),
		! is_string( $options['capability'] ?? '' ) => __( 'meta.webmcp.capability must be the name of one capability.', 'toolhoist' ),
		! is_bool( $options['visitors'] ) => __( 'meta.webmcp.visitors must be true or false.', 'toolhoist' ),
		! is_array( $options['annotations'] ) => __( 'meta.webmcp.annotations must be an array of hints.', 'toolhoist' ),
		! $ability->get_meta_item( 'show_in_rest' ) => __( 'Tools run through the REST API, so set meta.show_in_rest to true.', 'toolhoist' ),
		default => null,
	};
}

/**
 * Whether any Ability opts in for a place, for anyone. If none does, its pages make no bootstrap request.
 *
 * @param string $place `front`, `admin` or `login`.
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
 * Whether an opt-in covers the current user.
 *
 * @param array $options An opt-in, with defaults.
 */
function is_visible( array $options ): bool {
	return ( $options['visitors'] || is_user_logged_in() )
		&& ( null === $options['capability'] || current_user_can( $options['capability'] ) );
}

/**
 * An Ability in the shape of core's REST listing, which visitors cannot read, with its place and hints.
 *
 * @param WP_Ability $ability The Ability.
 * @param array      $options Its opt-in, with defaults.
 */
function describe( WP_Ability $ability, array $options ): array {
	$annotations = $ability->get_meta_item( 'annotations' );
	$reads_only  = ! empty( $annotations['readonly'] );

	return array(
		'name'          => $ability->get_name(),
		'label'         => $ability->get_label(),
		'description'   => $ability->get_description(),
		'input_schema'  => client_schema( $ability->get_input_schema() ),
		'output_schema' => client_schema( $ability->get_output_schema() ),
		'meta'          => array( 'annotations' => $annotations ),
		'where'         => $options['where'],
		'hints'         => $options['annotations'] + array(
			'readOnlyHint'      => $reads_only,
			// A write that does not say that it is harmless may not be.
			'consequentialHint' => ! $reads_only && false !== ( $annotations['destructive'] ?? null ),
		),
	);
}

/**
 * Why each Ability that opts in and is no tool was left out.
 *
 * @return string[] Plain text.
 */
function ability_problems(): array {
	return array_values( array_filter( array_column( opted_in_abilities(), 'problem' ) ) );
}

<?php
/**
 * Reads `meta.webmcp`, which says where and to whom an Ability is offered. Nothing here authorises a call.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

const DEFAULT_OPT_IN = array(
	'where'       => array( 'front', 'admin' ),
	'capability'  => null,
	'visitors'    => false,
	'annotations' => array(),
);

/**
 * The options of an opt-in and what is wrong with them, or null if it is no opt-in.
 *
 * @param mixed $given The value of `meta.webmcp`.
 * @return ?array{options: array, problem: ?array}
 */
function read_opt_in( mixed $given ): ?array {
	$opt_in = from_audiences( $given ) ?? $given;
	if ( ! $opt_in && ! is_array( $opt_in ) ) {
		return null;
	}
	$options          = ( is_array( $opt_in ) ? $opt_in : array() ) + DEFAULT_OPT_IN;
	$options['where'] = array_values( (array) $options['where'] );
	$problem          = opt_in_problem( $opt_in, $options );

	return array(
		'options' => $problem ? DEFAULT_OPT_IN : $options,
		'problem' => $problem,
	);
}

/**
 * Translates the spelling that names audiences: `'admin'`, `'visitor'`, or an array of those two switches.
 *
 * @param mixed $given The value of `meta.webmcp`.
 * @return array|false|null Options, false for no audience, or null for another spelling.
 */
function from_audiences( mixed $given ): array|false|null {
	$places    = array(
		'visitor' => 'front',
		'admin'   => 'admin',
	);
	$audiences = is_string( $given ) ? array( $given => true ) : $given;
	if ( ! is_array( $audiences ) || ! $audiences || array_intersect_key( array_filter( $audiences, 'is_bool' ), $places ) !== $audiences ) {
		return null;
	}
	$where = array_values( array_intersect_key( $places, array_filter( $audiences ) ) );

	return $where ? array(
		'where'    => $where,
		'visitors' => $audiences['visitor'] ?? false,
	) : false;
}

/**
 * What to mend in an opt-in, if anything. A misspelt option must not show a tool to more people than was meant.
 *
 * @param mixed $opt_in  The opt-in, as given.
 * @param array $options The opt-in, with defaults.
 */
function opt_in_problem( mixed $opt_in, array $options ): ?array {
	$unknown = array_keys( array_diff_key( $options, DEFAULT_OPT_IN ) );
	$places  = array_filter( $options['where'], fn ( mixed $place ): bool => in_array( $place, DEFAULT_OPT_IN['where'], true ) );

	return match ( true ) {
		true !== $opt_in && ! is_array( $opt_in ) => invalid_value( 'meta.webmcp', $opt_in, __( 'Set it to true or to an array of options.', 'toolhoist' ) ),
		array() !== $unknown => unknown_option( (string) $unknown[0] ),
		$places !== $options['where'] => invalid_value( 'meta.webmcp.where', $opt_in['where'], __( 'List only “front” and “admin”.', 'toolhoist' ) ),
		! is_string( $options['capability'] ?? '' ) => invalid_value( 'meta.webmcp.capability', $options['capability'], __( 'Give the name of one capability.', 'toolhoist' ) ),
		! is_bool( $options['visitors'] ) => invalid_value( 'meta.webmcp.visitors', $options['visitors'], __( 'Set it to true or false.', 'toolhoist' ) ),
		! is_array( $options['annotations'] ) => invalid_value( 'meta.webmcp.annotations', $options['annotations'], __( 'Give an array of hints.', 'toolhoist' ) ),
		default => null,
	};
}

/**
 * The problem of an option with a value that it cannot have.
 *
 * @param string $option The option's path.
 * @param mixed  $value  Its value.
 * @param string $remedy What it should be.
 */
function invalid_value( string $option, mixed $value, string $remedy ): array {
	/* translators: 1: The name of an option. 2: Its value. */
	return problem( 'invalid_option', sprintf( __( '%1$s cannot be %2$s.', 'toolhoist' ), $option, wp_json_encode( $value ) ), $remedy );
}

/**
 * The problem of an option that does not exist, with the one that was probably meant.
 *
 * @param string $option The option's name.
 */
function unknown_option( string $option ): array {
	$meant = current( array_filter( array_keys( DEFAULT_OPT_IN ), fn ( string $known ): bool => levenshtein( $known, $option ) <= 3 ) );

	return problem(
		'unknown_option',
		/* translators: %s: The name of an option. */
		sprintf( __( 'meta.webmcp takes where, capability, visitors and annotations, but not: %s.', 'toolhoist' ), $option ),
		/* translators: %s: The name of an option. */
		$meant ? sprintf( __( 'Rename it to %s.', 'toolhoist' ), $meant ) : __( 'Remove it, or use one of those.', 'toolhoist' )
	);
}

/**
 * Why an Ability is no tool.
 *
 * @param string $code   Stays the same in every release and language.
 * @param string $cause  Plain text.
 * @param string $remedy Plain text.
 */
function problem( string $code, string $cause, string $remedy ): array {
	return compact( 'code', 'cause', 'remedy' );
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
 * Where a tool goes, and its WebMCP hints.
 *
 * @param array $options     An opt-in, with defaults.
 * @param array $annotations The Ability's own annotations.
 */
function placement( array $options, array $annotations ): array {
	$reads_only = ! empty( $annotations['readonly'] );

	return array(
		'where' => $options['where'],
		'hints' => $options['annotations'] + array(
			'readOnlyHint'      => $reads_only,
			// A write that does not say that it is harmless may not be.
			'consequentialHint' => ! $reads_only && false !== ( $annotations['destructive'] ?? null ),
		),
	);
}

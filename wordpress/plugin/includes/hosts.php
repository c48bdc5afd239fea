<?php
/**
 * Which origins may embed this site and call its tools.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

const OPTION = 'toolhoist_settings';

/**
 * The site's own origins, then the listed ones.
 *
 * @return string[]
 */
function allowed_hosts(): array {
	$own = preg_replace( '#^(\w+://[^/]+).*#', '$1', array( home_url(), site_url() ) );

	return origins( array_merge( $own, listed_hosts() ) );
}

/**
 * What the constant, or else the setting, lists, after the filter. Some entries may be no origins.
 *
 * @return string[]
 */
function listed_hosts(): array {
	$hosts = defined( 'TOOLHOIST_ALLOWED_HOSTS' ) ? TOOLHOIST_ALLOWED_HOSTS : saved_hosts();

	/**
	 * Filters the origins that may embed this site and act as its logged-in user.
	 *
	 * @param string[] $hosts Origins such as `https://host.example`. The site's own is always allowed.
	 */
	return entries( apply_filters( 'toolhoist_allowed_hosts', entries( $hosts ) ) );
}

/**
 * The hosts in the settings field.
 *
 * @return string[]
 */
function saved_hosts(): array {
	return entries( get_option( OPTION )['allowed_hosts'] ?? array() );
}

/**
 * Splits a list of hosts at spaces, commas and line ends.
 *
 * @param mixed $hosts A string, or an array of strings.
 * @return string[]
 */
function entries( mixed $hosts ): array {
	return wp_parse_list( implode( ' ', array_filter( (array) $hosts, 'is_string' ) ) );
}

/**
 * The distinct origins among some entries.
 *
 * @param string[] $entries Entries as people typed them.
 * @return string[]
 */
function origins( array $entries ): array {
	return array_values( array_unique( array_filter( array_map( __NAMESPACE__ . '\origin', $entries ) ) ) );
}

/**
 * An entry as browsers write that origin, or null if it is anything more or less than an origin.
 *
 * The result goes into a response header, so the pattern admits no character with a meaning there.
 *
 * @param string $entry An entry as someone typed it.
 */
function origin( string $entry ): ?string {
	if ( ! preg_match( '#^(https?)://([\w-]+(?:\.[\w-]+)*|\[[\da-f:]+\])(?::(\d{1,5}))?/?$#D', strtolower( $entry ), $parts ) ) {
		return null;
	}
	$default_port = 'https' === $parts[1] ? 443 : 80;
	$port         = (int) ( $parts[3] ?? $default_port );

	return $port > 65535 ? null : "$parts[1]://$parts[2]" . ( $default_port === $port ? '' : ":$port" );
}

/**
 * Says why each entry that is no origin is ignored.
 *
 * @param string[] $entries Entries as people typed them.
 * @return string[] Plain text.
 */
function host_problems( array $entries ): array {
	return array_map(
		fn ( string $entry ): string => sprintf(
			/* translators: %s: An entry in the list of allowed hosts. */
			__( '“%s” is not an origin, so it is not allowed. Write it like https://host.example or http://localhost:8080, with no path and no wildcard.', 'toolhoist' ),
			$entry
		),
		array_values( array_filter( $entries, fn ( string $entry ): bool => null === origin( $entry ) ) )
	);
}

<?php
/**
 * Which origins may embed this site and call its tools.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

use Exception;
use WpOrg\Requests\IdnaEncoder;

defined( 'ABSPATH' ) || exit;

const OPTION = 'toolhoist_settings';

/**
 * The site's own origins, then the listed ones.
 *
 * @return string[]
 */
function allowed_hosts(): array {
	return origins( array( origin_of( home_url() ), origin_of( site_url() ), ...listed_hosts() ) );
}

/**
 * The scheme, host and port of one of the site's own addresses.
 *
 * @param string $url An absolute URL.
 */
function origin_of( string $url ): string {
	return preg_replace( '#^(\w+://[^/]+).*#', '$1', $url );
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
 * Splits a list of hosts at commas and at any kind of space, the invisible ones that come with pasted text included.
 *
 * @param mixed $hosts A string, or an array of strings.
 * @return string[]
 */
function entries( mixed $hosts ): array {
	$text = implode( ' ', array_filter( (array) $hosts, 'is_string' ) );

	return wp_parse_list( preg_replace( '/[\p{Z}\p{Cf}]/u', ' ', $text ) ?? $text );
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
	if ( ! preg_match( '#^(https?)://([^\s/:\[]+|\[[\da-f:]+\])(?::(\d{1,5}))?/?$#D', strtolower( $entry ), $parts ) ) {
		return null;
	}
	$name         = host_name( $parts[2] );
	$default_port = 'https' === $parts[1] ? 443 : 80;
	$port         = (int) ( $parts[3] ?? $default_port );

	return null === $name || $port > 65535 ? null : "$parts[1]://$name" . ( $default_port === $port ? '' : ":$port" );
}

/**
 * A host name or address as browsers write it, or null if it is neither.
 *
 * @param string $typed The part of an entry between the scheme and the port.
 */
function host_name( string $typed ): ?string {
	if ( str_starts_with( $typed, '[' ) ) {
		$address = trim( $typed, '[]' );
		return filter_var( $address, FILTER_VALIDATE_IP, FILTER_FLAG_IPV6 ) ? '[' . inet_ntop( inet_pton( $address ) ) . ']' : null;
	}
	try {
		// The encoder does not fold case or other variants, so it gets only letters that need no folding.
		$name = preg_match( '/^[\p{Ll}\p{Lo}\p{Lm}\p{M}0-9_.-]+$/uD', $typed ) ? IdnaEncoder::encode( $typed ) : '';
	} catch ( Exception ) {
		return null;
	}
	return preg_match( '/^[\w-]+(\.[\w-]+)*$/D', $name ) ? $name : null;
}

/**
 * Whether a Content Security Policy can name an origin. Its grammar has no underscore and no IPv6 address.
 *
 * @param string $origin An origin.
 */
function fits_policy( string $origin ): bool {
	return false === strpbrk( $origin, '_[' );
}

/**
 * Says what is wrong with each entry that will not work in full.
 *
 * @param string[] $entries Entries as people typed them.
 * @return string[] Plain text.
 */
function host_problems( array $entries ): array {
	$problem = fn ( string $entry ): ?string => match ( true ) {
		/* translators: %s: An entry in the list of allowed hosts. */
		null === origin( $entry ) => sprintf( __( '“%s” is not an origin, so it is not allowed. Write it like https://host.example or http://host.example:8080, in lower case, with no path and no wildcard.', 'toolhoist' ), $entry ),
		/* translators: %s: An entry in the list of allowed hosts. */
		! fits_policy( origin( $entry ) ) => sprintf( __( '“%s” can embed only the front end. Browsers take no underscore and no IPv6 address in the header that lets a host frame wp-admin and the login page. Give that host a name of letters, digits and dashes.', 'toolhoist' ), $entry ),
		default => null,
	};
	return array_values( array_filter( array_map( $problem, $entries ) ) );
}

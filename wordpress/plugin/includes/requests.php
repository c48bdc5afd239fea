<?php
/**
 * The server's half of the client: who may ask, exact input, and redirects that the client can judge.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

use WP_REST_Request;
use WP_REST_Server;

defined( 'ABSPATH' ) || exit;

// The earliest moment at which every filter of the list is in place.
add_action( 'wp_loaded', __NAMESPACE__ . '\refuse_unlisted_hosts', PHP_INT_MIN );
add_filter( 'rest_pre_dispatch', __NAMESPACE__ . '\take_input_from_body', PHP_INT_MIN, 3 );

if ( isset( $_SERVER['HTTP_X_TOOLHOIST_REDIRECT'] ) ) {
	add_action( 'plugins_loaded', __NAMESPACE__ . '\refuse_route_in_form', PHP_INT_MIN );
	header_register_callback( __NAMESPACE__ . '\report_redirect' );
}

/**
 * Refuses a request from a page whose host is not allowed, or no longer is. The page was printed with an older list.
 */
function refuse_unlisted_hosts(): void {
	$acting = entries( sanitize_text_field( wp_unslash( $_SERVER['HTTP_X_TOOLHOIST_HOSTS'] ?? '' ) ) );
	if ( $acting && array_diff( $acting, allowed_hosts() ) ) {
		refuse( 'host' );
	}
}

/**
 * Refuses a form that names a REST route. WordPress would run that one, and not the one that the host approved.
 */
function refuse_route_in_form(): void {
	// phpcs:ignore WordPress.Security.NonceVerification -- It only refuses.
	if ( isset( $_POST['rest_route'] ) ) {
		refuse( 'route' );
	}
}

/**
 * Ends a request of the client's, which words the reason.
 *
 * @param string $reason `host` or `route`.
 */
function refuse( string $reason ): void {
	nocache_headers();
	header( "X-Toolhoist-Refused: $reason" );
	wp_send_json( array( 'refused' => $reason ), 403 );
}

/**
 * Lets the run route take the input of a GET or DELETE from a JSON body, as it does for a POST.
 *
 * Core reads it from the query string, which has no null, no empty list and no types, and has a length limit.
 *
 * @param mixed           $result  A response that replaces the route's, if any.
 * @param WP_REST_Server  $server  The server.
 * @param WP_REST_Request $request The request.
 */
function take_input_from_body( mixed $result, WP_REST_Server $server, WP_REST_Request $request ): mixed {
	if ( in_array( $request->get_method(), array( 'GET', 'DELETE' ), true ) && preg_match( '#^/wp-abilities/v1/abilities/.+/run$#', $request->get_route() ) ) {
		$body = $request->get_json_params();
		if ( is_array( $body ) && isset( $body['input'] ) ) {
			$request->set_query_params( $request->get_query_params() + array( 'input' => $body['input'] ) );
		}
	}
	return $result;
}

/**
 * Describes a redirect instead of making it. A script cannot see where a real one leads until the browser has
 * followed it, with the nonce and perhaps the body.
 */
function report_redirect(): void {
	$status   = http_response_code();
	$location = current( preg_grep( '/^Location:/i', headers_list() ) );
	if ( ! $location || ! in_array( $status, array( 301, 302, 303, 307, 308 ), true ) ) {
		return;
	}
	header_remove( 'Location' );
	header( "X-Toolhoist-$location" );
	header( "X-Toolhoist-Status: $status" );
	// No cache may hand this answer to an ordinary visitor.
	header( 'Cache-Control: no-store, private' );
	header( 'Vary: X-Toolhoist-Redirect', false );
	header( wp_get_server_protocol() . ' 202 Accepted', true, 202 );
}

<?php
/**
 * The server's half of the REST client: the bootstrap, exact input, and redirects that the client can judge.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

use WP_REST_Request;
use WP_REST_Server;

defined( 'ABSPATH' ) || exit;

add_action( 'wp_ajax_toolhoist_bootstrap', __NAMESPACE__ . '\send_bootstrap' );
add_action( 'wp_ajax_nopriv_toolhoist_bootstrap', __NAMESPACE__ . '\send_bootstrap' );
add_filter( 'rest_pre_dispatch', __NAMESPACE__ . '\take_input_from_body', PHP_INT_MIN, 3 );

if ( isset( $_SERVER['HTTP_X_TOOLHOIST_REDIRECT'] ) ) {
	header_register_callback( __NAMESPACE__ . '\report_redirect' );
}

/**
 * Sends all that depends on the user. Unlike REST, admin-ajax.php knows the user without a nonce, is never
 * cached, and cannot be read from another origin.
 */
function send_bootstrap(): void {
	wp_send_json(
		array(
			'user'       => get_current_user_id(),
			'nonce'      => wp_create_nonce( 'wp_rest' ),
			'hasCookies' => is_user_logged_in() || isset( $_COOKIE[ TEST_COOKIE ] ),
			'abilities'  => visible_abilities(),
			'problems'   => current_user_can( 'manage_options' ) ? array_map( __NAMESPACE__ . '\explain', left_out( account_for_abilities() ) ) : array(),
		)
	);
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

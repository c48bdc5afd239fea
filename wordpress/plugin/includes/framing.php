<?php
/**
 * Lets the allowed hosts, and nobody else, frame the pages that only the site itself may frame.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

add_action( 'admin_init', __NAMESPACE__ . '\allow_framing_by_hosts', PHP_INT_MAX );
add_action( 'login_init', __NAMESPACE__ . '\allow_framing_by_hosts', PHP_INT_MAX );
add_action( 'send_headers', __NAMESPACE__ . '\allow_framing_of_front', PHP_INT_MAX );
add_action( 'template_redirect', __NAMESPACE__ . '\allow_framing_of_front', PHP_INT_MAX );
add_filter( 'login_message', __NAMESPACE__ . '\add_cookie_notice' );

/**
 * Swaps core's `frame-ancestors 'self'` for a policy that names the hosts too. Other policies stay as they are.
 *
 * X-Frame-Options stays as well. Browsers ignore it beside `frame-ancestors`, and it still protects the page
 * if something later replaces the policy.
 */
function allow_framing_by_hosts(): void {
	$policies = preg_grep( '/^Content-Security-Policy:/i', headers_list() );
	$others   = preg_grep( "/^[\w-]+:\s*frame-ancestors 'self';?$/", $policies, PREG_GREP_INVERT );
	$is_open  = $others === $policies && ! preg_grep( '/^X-Frame-Options:/i', headers_list() );
	if ( $is_open ) {
		return;
	}
	$hosts = array_filter( origins( listed_hosts() ), __NAMESPACE__ . '\fits_policy' );
	if ( ! $hosts || headers_sent() ) {
		return;
	}
	$ours = "Content-Security-Policy: frame-ancestors 'self' " . implode( ' ', $hosts );
	header( $ours );
	foreach ( array_diff( $others, array( $ours ) ) as $policy ) {
		header( $policy, false );
	}
}

/**
 * The same for the Customizer's preview, and for a front end that a security plugin protects as core does wp-admin.
 */
function allow_framing_of_front(): void {
	if ( ! preg_grep( '/^X-Frame-Options:\s*DENY/i', headers_list() ) ) {
		allow_framing_by_hosts();
	}
}

/**
 * Adds a hidden notice to the login form. The loader shows it in a frame whose cookies do not come back.
 *
 * @param mixed $message The HTML above the form.
 */
function add_cookie_notice( mixed $message ): string {
	return $message . sprintf(
		'<div id="toolhoist-cookies" class="notice notice-error" role="alert" hidden><p><strong>%s</strong> %s</p><p><a href="%s" target="_blank">%s</a></p></div>',
		esc_html__( 'You cannot log in inside this frame.', 'toolhoist' ),
		esc_html__( 'The browser blocks this site’s cookies while another site embeds it. To log in here, the embedding page must be on the same domain as this site, or on a subdomain of it.', 'toolhoist' ),
		esc_url( wp_login_url() ),
		esc_html__( 'Open this site in its own tab', 'toolhoist' )
	);
}

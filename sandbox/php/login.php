<?php
/**
 * Answers with the cookies of a new session for the administrator.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

// Loads no plugins, so that a broken one cannot lock its author out.
define( 'WP_INSTALLING', true );
require '/wordpress/wp-load.php';

wp_set_auth_cookie( 1 );
$cookies = preg_filter( '/^Set-Cookie: /i', '', headers_list() );
file_put_contents( $_SERVER['TOOLHOIST_RESULT'], wp_json_encode( array_values( $cookies ) ) );

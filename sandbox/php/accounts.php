<?php
/**
 * Finds the user for each name or role, and answers with the first. With `logIn`, also with a new session's cookies.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist\Sandbox;

/**
 * The user of that name, or else the first with that role. A role that has none gets one.
 *
 * @param string $name A user's name or a role.
 */
function find_user( string $name ): ?\WP_User {
	$user = get_user_by( 'login', $name );
	if ( $user || ! get_role( $name ) ) {
		return $user ?: null;
	}
	$holders = get_users(
		array(
			'role'    => $name,
			'orderby' => 'ID',
			'number'  => 1,
		)
	);
	$account = array(
		'user_login' => $name,
		'user_pass'  => 'password',
		'user_email' => "$name@example.com",
		'role'       => $name,
	);

	return $holders[0] ?? get_user_by( 'id', wp_insert_user( $account ) ) ?: null;
}

/**
 * Writes the answer, and ends the request.
 */
function answer(): void {
	$input = json_decode( wp_unslash( $_SERVER['TOOLHOIST_INPUT'] ), true );
	$users = array_map( __NAMESPACE__ . '\find_user', $input['names'] );
	$user  = $users[0];
	if ( $user && isset( $input['logIn'] ) && wp_validate_auth_cookie( '', 'logged_in' ) !== $user->ID ) {
		wp_set_auth_cookie( $user->ID );
	}

	$roles  = implode( ', ', array_keys( wp_roles()->roles ) );
	$result = array(
		'name'    => $user?->user_login,
		'cookies' => array_values( preg_filter( '/^Set-Cookie: /i', '', headers_list() ) ),
		'failure' => $user ? null : "There is no user or role \"{$input['names'][0]}\". The roles are $roles.",
	);
	file_put_contents( $_SERVER['TOOLHOIST_RESULT'], wp_json_encode( $result ) );
	exit;
}

// With no plugins and no theme this is quick, and a broken one cannot lock its author out.
define( 'WP_INSTALLING', true );
require '/wordpress/wp-includes/plugin.php';
add_action( 'setup_theme', __NAMESPACE__ . '\answer' );
require '/wordpress/wp-load.php';

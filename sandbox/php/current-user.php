<?php
/**
 * Answers with the user whom the request's cookies log in.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

// With no plugins and no theme this is quick, and a broken one does not hide the answer.
define( 'WP_INSTALLING', true );
require '/wordpress/wp-includes/plugin.php';
add_action(
	'setup_theme',
	static function (): void {
		$user  = get_user_by( 'id', wp_validate_auth_cookie( '', 'logged_in' ) );
		$found = $user ? array(
			'name'  => $user->user_login,
			'roles' => array_values( $user->roles ),
		) : null;
		file_put_contents( $_SERVER['TOOLHOIST_RESULT'], wp_json_encode( array( 'user' => $found ) ) );
		exit;
	}
);
require '/wordpress/wp-load.php';

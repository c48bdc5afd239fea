<?php
/**
 * Runs before every script of a Blueprint, with what Playground's steps expect to find.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

/**
 * Adds a filter before WordPress has loaded.
 *
 * @param string $hook          The hook's name.
 * @param mixed  $callback      Its callback.
 * @param int    $priority      As for `add_filter`.
 * @param int    $accepted_args As for `add_filter`.
 */
function playground_add_filter( string $hook, mixed $callback, int $priority = 10, int $accepted_args = 1 ): void {
	$GLOBALS['wp_filter'][ $hook ][ $priority ][] = array(
		'function'      => $callback,
		'accepted_args' => $accepted_args,
	);
}

// An import's attachments, which the CLI has fetched.
playground_add_filter(
	'pre_http_request',
	static function ( mixed $response, array $request, string $url ): mixed {
		$file = '/tmp/fetched/' . md5( $url );
		if ( ! is_file( $file ) || empty( $request['filename'] ) ) {
			return $response;
		}
		copy( $file, $request['filename'] );

		return array(
			'response' => array( 'code' => 200 ),
			'headers'  => array( 'content-length' => filesize( $file ) ),
			'body'     => '',
		);
	},
	10,
	3
);

<?php
/**
 * Gives the plugin's report on Abilities, and the places where the checked plugins' files speak of tools.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist\Check;

const MOST_MENTIONS = 2000;

/**
 * Each registration or form tool in a plugin's own files, with the text that follows it.
 *
 * @param string $slug The plugin's folder.
 */
function mentions( string $slug ): \Generator {
	$folder = new \RecursiveDirectoryIterator( WP_PLUGIN_DIR . "/$slug", \FilesystemIterator::SKIP_DOTS );
	$own    = new \RecursiveCallbackFilterIterator( $folder, fn ( \SplFileInfo $file ): bool => ! preg_match( '/^(node_modules|vendor|tests?|e2e)$|\.(test|spec)\./', $file->getFilename() ) );
	foreach ( preg_grep( '/\.(php|html|m?js)$/', array_keys( iterator_to_array( new \RecursiveIteratorIterator( $own ) ) ) ) as $file ) {
		$text = file_get_contents( $file );
		preg_match_all( '/\b(?:registerTool|registerComponent|provideContext)\(|\btoolname=/', $text, $matches, PREG_OFFSET_CAPTURE );
		foreach ( array_column( $matches[0], 1 ) as $offset ) {
			yield array(
				'at'   => array(
					'file' => $file,
					'line' => substr_count( $text, "\n", 0, $offset ) + 1,
				),
				'text' => substr( $text, $offset, 200 ),
			);
		}
	}
}

require '/wordpress/wp-load.php';
wp_set_current_user( 1 );

$toolhoist_account = array(
	'abilities' => function_exists( 'Toolhoist\ability_report' ) ? \Toolhoist\ability_report() : array(),
	'mentions'  => array(),
);
foreach ( json_decode( base64_decode( '%INPUT%' ), true ) as $toolhoist_slug ) {
	if ( is_dir( WP_PLUGIN_DIR . "/$toolhoist_slug" ) ) {
		array_push( $toolhoist_account['mentions'], ...new \LimitIterator( mentions( $toolhoist_slug ), 0, MOST_MENTIONS ) );
	}
}
echo "\n", wp_json_encode( array( 'toolhoist' => $toolhoist_account ) ), "\n";

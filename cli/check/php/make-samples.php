<?php
/**
 * Publishes a post, a term or a scratch page for each kind of page that the site lacks, and gives their addresses.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist\Check;

/**
 * The address of a new post.
 *
 * @param string $type    Its post type.
 * @param string $subject What it is a sample of.
 * @param string $content Its content.
 */
function sample_post( string $type, string $subject, string $content ): mixed {
	$post = array(
		'post_type'    => $type,
		'post_status'  => 'publish',
		'post_title'   => "Sample $subject",
		'post_content' => $content,
	);
	return get_permalink( wp_insert_post( $post ) ?: -1 );
}

/**
 * The same term each time.
 *
 * @param string $taxonomy Its taxonomy.
 */
function sample_term( string $taxonomy ): int {
	$term = term_exists( 'Sample', $taxonomy ) ?? wp_insert_term( 'Sample', $taxonomy );
	return is_array( $term ) ? (int) $term['term_id'] : 0;
}

/**
 * The address of a sample, or null.
 *
 * @param array $page An entry of the list of pages.
 */
function sample( array $page ): ?string {
	$subject = $page['subject'];
	$url     = match ( $page['kind'] ) {
		'single' => sample_post( $subject, $subject, 'A sample.' ),
		'shortcode' => sample_post( 'page', $subject, "[$subject]" ),
		'block' => sample_post( 'page', $subject, "<!-- wp:$subject /-->" ),
		'static_block' => sample_post( 'page', $subject, sprintf( '<!-- wp:%1$s --><div class="%2$s">A sample.</div><!-- /wp:%1$s -->', $subject, wp_get_block_default_classname( $subject ) ) ),
		'term_editor' => get_edit_term_link( sample_term( $subject ), $subject ),
		'term_archive' => get_term_link( sample_term( $subject ), $subject ),
		default => null,
	};
	return is_string( $url ) ? \WP_Http::make_absolute_url( $url, home_url( '/' ) ) : null;
}

require '/wordpress/wp-load.php';
wp_set_current_user( 1 );

$toolhoist_urls = array_map( __NAMESPACE__ . '\sample', json_decode( base64_decode( '%INPUT%' ), true ) );
echo "\n", wp_json_encode( array( 'toolhoist' => $toolhoist_urls ) ), "\n";

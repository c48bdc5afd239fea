<?php
/**
 * Lists the pages that plugins added. Many plugins load either their admin side or their front, so it runs for each.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist\Check;

$toolhoist_input  = json_decode( base64_decode( '%INPUT%' ), true );
$toolhoist_owners = array();

/**
 * The plugin or theme that the first of these files is in.
 *
 * @param array $files Absolute paths.
 */
function owner( array $files ): ?string {
	$owners = preg_filter( '#.*/wp-content/(?:plugins|mu-plugins|themes)/([^/]+?)(?:/.*|\.php)$#', '$1', $files );
	return $owners ? reset( $owners ) : null;
}

/**
 * The plugin or theme that a callback is written in.
 *
 * @param mixed $callback Anything that was given as one.
 */
function owner_of( mixed $callback ): ?string {
	return is_callable( $callback ) ? owner( array( (string) ( new \ReflectionFunction( \Closure::fromCallable( $callback ) ) )->getFileName() ) ) : null;
}

/**
 * The plugin or theme that the first of a hook's callbacks is written in.
 *
 * @param string $hook The hook's name.
 */
function owner_of_hook( string $hook ): ?string {
	return owner_of( current( current( $GLOBALS['wp_filter'][ $hook ]->callbacks ?? array() ) ?: array() )['function'] ?? null );
}

/**
 * One entry of the answer.
 *
 * @param string  $kind    What kind of page it is.
 * @param string  $subject What it is a page of.
 * @param mixed   $url     Its address. Anything but text means that a sample is needed.
 * @param ?string $owner   Who added it.
 */
function found( string $kind, string $subject, mixed $url, ?string $owner ): array {
	return array(
		'kind'      => $kind,
		'subject'   => $subject,
		'url'       => is_string( $url ) ? \WP_Http::make_absolute_url( $url, home_url( '/' ) ) : null,
		'isChecked' => null === $owner || in_array( $owner, $GLOBALS['toolhoist_input']['plugins'], true ),
	);
}

/**
 * Every admin page that has a callback, whether or not the menu shows it. A wizard may print itself while it loads.
 */
function admin_pages(): \Generator {
	foreach ( $GLOBALS['_parent_pages'] ?? array() as $slug => $parent ) {
		$hook  = get_plugin_page_hookname( (string) $slug, (string) $parent );
		$owner = owner_of_hook( $hook ) ?? ( has_action( $hook ) ? owner_of_hook( "load-$hook" ) : null ) ?? owner( glob( WP_PLUGIN_DIR . "/$slug" ) ?: array() );
		if ( $owner && 'toolhoist' !== $owner ) {
			yield found( 'admin', (string) $slug, html_entity_decode( menu_page_url( (string) $slug, false ) ), $owner );
		}
	}
}

/**
 * The screens and the public pages of post types and taxonomies.
 *
 * @param array $owners By the hook that announced each, and its name.
 */
function content_types( array $owners ): \Generator {
	foreach ( get_post_types( array( '_builtin' => false ), 'objects' ) as $name => $type ) {
		$owner = $owners[ "registered_post_type $name" ] ?? null;
		$first = get_posts( "post_type=$name&numberposts=1&orderby=ID&order=ASC" )[0] ?? null;
		yield from array_filter(
			array(
				$type->show_ui ? found( 'list', $name, admin_url( "edit.php?post_type=$name" ), $owner ) : null,
				$type->show_ui && current_user_can( $type->cap->create_posts ) ? found( 'editor', $name, admin_url( "post-new.php?post_type=$name" ), $owner ) : null,
				is_post_type_viewable( $type ) ? found( 'single', $name, $first ? get_permalink( $first ) : null, $owner ) : null,
				is_post_type_viewable( $type ) && $type->has_archive ? found( 'archive', $name, get_post_type_archive_link( $name ), $owner ) : null,
			)
		);
	}
	foreach ( get_taxonomies( array( '_builtin' => false ), 'objects' ) as $name => $taxonomy ) {
		$owner = $owners[ "registered_taxonomy $name" ] ?? null;
		$first = current( get_terms( "taxonomy=$name&hide_empty=0&number=1&orderby=id" ) );
		$type  = in_array( 'post', $taxonomy->object_type, true ) ? '' : '&post_type=' . current( $taxonomy->object_type );
		yield from array_filter(
			array(
				$taxonomy->show_ui ? found( 'terms', $name, admin_url( "edit-tags.php?taxonomy=$name$type" ), $owner ) : null,
				$taxonomy->show_ui ? found( 'term_editor', $name, $first ? get_edit_term_link( $first ) : null, $owner ) : null,
				is_taxonomy_viewable( $taxonomy ) ? found( 'term_archive', $name, $first ? get_term_link( $first ) : null, $owner ) : null,
			)
		);
	}
}

/**
 * The pages that a fresh site did not come with, and a place for each shortcode and block.
 *
 * @param array $owners By the hook that announced each block, and its name.
 */
function content( array $owners ): \Generator {
	$posts = get_posts( 'post_type=any&numberposts=500&orderby=ID&order=ASC' );
	$place = fn ( callable $holds_it ): ?string => get_permalink( current( array_filter( $posts, $holds_it ) ) ?: -1 ) ?: null;
	foreach ( $posts as $post ) {
		if ( 'page' === $post->post_type && 'sample-page' !== $post->post_name ) {
			yield found( 'page', $post->post_name, get_permalink( $post ), null );
		}
	}
	foreach ( array_filter( array_map( __NAMESPACE__ . '\owner_of', $GLOBALS['shortcode_tags'] ) ) as $tag => $owner ) {
		yield found( 'shortcode', (string) $tag, $place( fn ( \WP_Post $post ): bool => has_shortcode( $post->post_content, (string) $tag ) ), $owner );
	}
	foreach ( \WP_Block_Type_Registry::get_instance()->get_all_registered() as $name => $block ) {
		$owner      = $owners[ "register_block_type_args $name" ] ?? null;
		$has_script = $block->view_script_handles || $block->script_handles || ! empty( $block->view_script_module_ids );
		if ( $owner && ! str_starts_with( $name, 'core/' ) && ( $block->is_dynamic() || $has_script ) ) {
			yield found( $block->is_dynamic() ? 'block' : 'static_block', $name, $place( fn ( \WP_Post $post ): bool => has_block( $name, $post ) ), $owner );
		}
	}
}

require '/wordpress/wp-includes/plugin.php';

// WordPress does not remember who registered these. Each hook has the name in this position.
foreach ( array( 'registered_post_type' => 0, 'registered_taxonomy' => 0, 'register_block_type_args' => 1 ) as $toolhoist_hook => $toolhoist_position ) {
	$toolhoist_note = function ( mixed ...$given ) use ( $toolhoist_hook, $toolhoist_position ): mixed {
		$GLOBALS['toolhoist_owners'][ "$toolhoist_hook {$given[ $toolhoist_position ]}" ] = owner( array_column( debug_backtrace( DEBUG_BACKTRACE_IGNORE_ARGS ), 'file' ) );
		return $given[0];
	};
	add_filter( $toolhoist_hook, $toolhoist_note, 10, 2 );
}
add_filter( 'determine_current_user', fn (): int => 1, PHP_INT_MAX );

if ( $toolhoist_input['admin'] ) {
	define( 'WP_ADMIN', true );
	$_SERVER['PHP_SELF'] = '/wp-admin/index.php';
}
require '/wordpress/wp-load.php';
require_once ABSPATH . 'wp-admin/includes/admin.php';
if ( is_admin() ) {
	require ABSPATH . 'wp-admin/menu.php';
}

$toolhoist_pages = array( ...( is_admin() ? admin_pages() : content( $toolhoist_owners ) ), ...content_types( $toolhoist_owners ) );
echo "\n", wp_json_encode( array( 'toolhoist' => $toolhoist_pages ) ), "\n";

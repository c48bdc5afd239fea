<?php
/**
 * Turns on the editor tools, where the setting or the constant asks for them.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

add_action( 'enqueue_block_editor_assets', __NAMESPACE__ . '\enqueue_editor_tools' );

/**
 * Whether the editor tools are on.
 */
function has_editor_tools(): bool {
	return wp_validate_boolean( defined( 'TOOLHOIST_EDITOR_TOOLS' ) ? TOOLHOIST_EDITOR_TOOLS : get_option( OPTION )['editor_tools'] ?? false );
}

/**
 * Adds the tools to the editor of a post. The site and widget editors have no one post, and no drafts.
 */
function enqueue_editor_tools(): void {
	if ( has_editor_tools() && is_admin() && 'post' === get_current_screen()?->base ) {
		// phpcs:ignore WordPress.WP.EnqueuedResourceParameters.MissingVersion -- The address has one.
		wp_enqueue_script( 'toolhoist-editor', asset_url( 'editor.js' ), array( 'wp-blocks', 'wp-data', 'wp-editor' ), null, true );
	}
}

/**
 * Where the current user finds the editor tools, if anywhere.
 */
function editor_page(): ?string {
	$is_there = has_editor_tools() && current_user_can( 'edit_posts' ) && use_block_editor_for_post_type( 'post' );

	return $is_there ? admin_url( 'post-new.php' ) : null;
}

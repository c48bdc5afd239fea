<?php
/**
 * Keeps this plugin first among the active ones, so that it sees what the others do as they load, and how they crash.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

add_filter( 'pre_update_option_active_plugins', __NAMESPACE__ . '\load_first' );

/**
 * Moves this plugin to the front of a list that WordPress has just sorted.
 *
 * @param mixed $plugins The main files of the active plugins.
 */
function load_first( mixed $plugins ): mixed {
	$own = plugin_basename( PLUGIN_FILE );

	return is_array( $plugins ) && in_array( $own, $plugins, true ) ? array( $own, ...array_values( array_diff( $plugins, array( $own ) ) ) ) : $plugins;
}

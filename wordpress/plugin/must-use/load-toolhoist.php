<?php
/**
 * Loads Toolhoist as a must-use plugin. Copy this file into wp-content/mu-plugins, beside the toolhoist folder.
 *
 * It has no plugin header, so that WordPress never offers to activate it where it lies.
 *
 * @package Toolhoist
 */

defined( 'ABSPATH' ) || exit;

require WPMU_PLUGIN_DIR . '/toolhoist/toolhoist.php';

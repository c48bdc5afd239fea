<?php
/**
 * Plugin Name: Toolhoist
 * Description: Offers this site's WebMCP tools, and the Abilities that opt in, to the pages that you allow to embed it.
 * Version: 0.2.0
 * Requires at least: 6.5
 * Requires PHP: 8.0
 * Author: The Toolhoist contributors
 * License: MIT
 * License URI: https://opensource.org/license/mit
 * Text Domain: toolhoist
 * Update URI: false
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

// A must-use copy may have loaded already.
if ( defined( 'Toolhoist\PLUGIN_FILE' ) ) {
	return;
}

const PLUGIN_FILE = __FILE__;

require __DIR__ . '/includes/load-order.php';
require __DIR__ . '/includes/hosts.php';
require __DIR__ . '/includes/scripts.php';
require __DIR__ . '/includes/framing.php';
require __DIR__ . '/includes/opt-in.php';
require __DIR__ . '/includes/abilities.php';
require __DIR__ . '/includes/registrations.php';
require __DIR__ . '/includes/ability-report.php';
require __DIR__ . '/includes/editor.php';
require __DIR__ . '/includes/bootstrap.php';
require __DIR__ . '/includes/requests.php';
require __DIR__ . '/includes/settings.php';

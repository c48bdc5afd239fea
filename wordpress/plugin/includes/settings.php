<?php
/**
 * Settings → Toolhoist: the allowed hosts, the editor tools, and whatever is being ignored.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

add_action( 'admin_init', __NAMESPACE__ . '\register_settings' );
add_action( 'admin_menu', __NAMESPACE__ . '\add_settings_page' );
add_filter( 'option_page_capability_toolhoist', __NAMESPACE__ . '\settings_capability' );
add_filter( 'plugin_action_links_' . plugin_basename( PLUGIN_FILE ), __NAMESPACE__ . '\add_settings_link' );

/**
 * A host can act as anyone who visits it, a network's administrator included, so on a network only they list hosts.
 */
function settings_capability(): string {
	return is_multisite() ? 'manage_network_options' : 'manage_options';
}

/**
 * Registers the option and its fields.
 */
function register_settings(): void {
	register_setting( 'toolhoist', OPTION, array( 'sanitize_callback' => __NAMESPACE__ . '\sanitize_settings' ) );
	add_settings_section( 'embedding', '', '__return_null', 'toolhoist' );
	add_settings_field( 'hosts', __( 'Allowed hosts', 'toolhoist' ), __NAMESPACE__ . '\print_hosts_field', 'toolhoist', 'embedding', array( 'label_for' => 'toolhoist-hosts' ) );
	add_settings_field( 'editor', __( 'Editor tools', 'toolhoist' ), __NAMESPACE__ . '\print_editor_field', 'toolhoist', 'embedding' );
}

/**
 * Adds the page to the Settings menu.
 */
function add_settings_page(): void {
	add_options_page( 'Toolhoist', 'Toolhoist', settings_capability(), 'toolhoist', __NAMESPACE__ . '\print_settings_page' );
}

/**
 * Links the plugin's row to its settings.
 *
 * @param string[] $links The row's actions.
 * @return string[]
 */
function add_settings_link( array $links ): array {
	$url = admin_url( 'options-general.php?page=toolhoist' );

	return array( 'settings' => sprintf( '<a href="%s">%s</a>', esc_url( $url ), esc_html__( 'Settings', 'toolhoist' ) ) ) + $links;
}

/**
 * Tidies the origins. Other entries are kept as typed, so that they can be corrected, and allow nothing.
 *
 * @param mixed $settings What the form sent.
 */
function sanitize_settings( mixed $settings ): array {
	$hosts = array_map(
		fn ( string $entry ): string => origin( $entry ) ?? $entry,
		entries( $settings['allowed_hosts'] ?? saved_hosts() )
	);
	$saved = is_array( get_option( OPTION ) ) ? get_option( OPTION ) : array();

	return array(
		'allowed_hosts' => array_values( array_unique( $hosts ) ),
		'editor_tools'  => (bool) ( $settings['editor_tools'] ?? $saved['editor_tools'] ?? false ),
	) + $saved;
}

/**
 * Prints the page.
 */
function print_settings_page(): void {
	echo '<div class="wrap"><h1>Toolhoist</h1>';
	foreach ( array_merge( host_problems( listed_hosts() ), array_map( __NAMESPACE__ . '\explain', left_out( ability_report() ) ) ) as $problem ) {
		wp_admin_notice( esc_html( $problem ), array( 'type' => 'error' ) );
	}
	echo '<form method="post" action="options.php">';
	settings_fields( 'toolhoist' );
	do_settings_sections( 'toolhoist' );
	if ( ! defined( 'TOOLHOIST_ALLOWED_HOSTS' ) || ! defined( 'TOOLHOIST_EDITOR_TOOLS' ) ) {
		submit_button();
	}
	echo '</form></div>';
}

/**
 * Prints the field, with what a listed host can do.
 */
function print_hosts_field(): void {
	$is_fixed = defined( 'TOOLHOIST_ALLOWED_HOSTS' );
	printf(
		'<textarea id="toolhoist-hosts" name="%s[allowed_hosts]" class="large-text code" rows="4" aria-describedby="toolhoist-hosts-help" %s>%s</textarea>',
		esc_attr( OPTION ),
		disabled( $is_fixed, true, false ),
		esc_textarea( implode( "\n", $is_fixed ? entries( TOOLHOIST_ALLOWED_HOSTS ) : saved_hosts() ) )
	);
	printf(
		'<p id="toolhoist-hosts-help"><strong>%s</strong> %s</p><p class="description">%s</p><p class="description">%s <code>%s</code></p>',
		esc_html__( 'A listed host can act as the logged-in user.', 'toolhoist' ),
		esc_html__( 'It can frame wp-admin, call every tool and send requests in that user’s name. List only hosts that you would trust with your password.', 'toolhoist' ),
		$is_fixed
			? esc_html__( 'This list is set by the constant TOOLHOIST_ALLOWED_HOSTS.', 'toolhoist' )
			: esc_html__( 'One origin a line, such as https://host.example. This site’s own origin is always allowed.', 'toolhoist' ),
		esc_html__( 'Allowed now:', 'toolhoist' ),
		esc_html( implode( ' ', allowed_hosts() ) )
	);
}

/**
 * Prints the switch. The hidden field stands for the box when it is not ticked.
 */
function print_editor_field(): void {
	$is_fixed = defined( 'TOOLHOIST_EDITOR_TOOLS' );
	printf(
		'<input type="hidden" name="%1$s[editor_tools]" value="0" %2$s><label><input type="checkbox" name="%1$s[editor_tools]" value="1" %2$s %3$s> %4$s</label><p class="description">%5$s</p>',
		esc_attr( OPTION ),
		disabled( $is_fixed, true, false ),
		checked( has_editor_tools(), true, false ),
		esc_html__( 'Let agents edit the post that is open in the block editor', 'toolhoist' ),
		$is_fixed
			? esc_html__( 'This is set by the constant TOOLHOIST_EDITOR_TOOLS.', 'toolhoist' )
			: esc_html__( 'You see each change and can undo it. These tools can save a draft, and never publish.', 'toolhoist' )
	);
}

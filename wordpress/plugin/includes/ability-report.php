<?php
/**
 * Tells administrators what became of every Ability that tried to be a tool.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist;

defined( 'ABSPATH' ) || exit;

add_action( 'wp_ajax_toolhoist_abilities', __NAMESPACE__ . '\send_ability_report' );

/**
 * Answers `admin-ajax.php?action=toolhoist_abilities`.
 */
function send_ability_report(): void {
	if ( ! current_user_can( 'manage_options' ) ) {
		wp_send_json( array( 'message' => __( 'Only administrators may read this report.', 'toolhoist' ) ), 403 );
	}
	wp_send_json(
		array(
			'version'         => 1,
			'hasAbilitiesApi' => function_exists( 'wp_get_abilities' ),
			'abilities'       => ability_report(),
		)
	);
}

/**
 * The whole account, with what this request would not have met by itself.
 *
 * @return array[]
 */
function ability_report(): array {
	if ( class_exists( 'WP_Abilities_Registry' ) ) {
		// What is provoked here belongs in the report, not in the page or the log.
		$quiet = fn (): bool => false;
		add_filter( 'doing_it_wrong_trigger_error', $quiet );
		ob_start();
		provoke_refusals();
		ob_end_clean();
		remove_filter( 'doing_it_wrong_trigger_error', $quiet );
		ledger()->refusals += remembered_refusals();
	}
	return account_for_abilities();
}

/**
 * An entry for each Ability that has tried to be a tool in this request.
 *
 * @return array[]
 */
function account_for_abilities(): array {
	$opted_in      = opted_in_abilities();
	$registrations = ledger()->registrations;
	$entries       = array();
	foreach ( $opted_in as $name => list( 'options' => $options, 'problem' => $problem ) ) {
		$entries[] = entry( $name, $registrations[ $name ] ?? null, $problem, $options );
	}
	foreach ( ledger()->refusals as $refusal ) {
		if ( ! is_made_good( $refusal ) ) {
			$entries[] = entry( $refusal['name'], $refusal, refusal_problem( $refusal ) );
		}
	}
	foreach ( array_diff_key( $registrations, array_column( $entries, 'name', 'name' ) ) as $name => $registration ) {
		if ( asks_to_be_tool( $registration['args'] ) ) {
			$entries[] = entry( $name, $registration, absence_problem( $name, $registration['args'] ) );
		}
	}
	return $entries;
}

/**
 * Whether a refusal did no harm: plugins hook one function to several actions, to suit several releases.
 *
 * @param array $refusal A refusal from the ledger.
 */
function is_made_good( array $refusal ): bool {
	$registration = ledger()->registrations[ $refusal['name'] ] ?? null;

	return match ( $refusal['code'] ) {
		'wrong_hook' => null !== $registration,
		'duplicate_name' => origin_in_code( $registration ) === origin_in_code( $refusal ),
		default => false,
	};
}

/**
 * Words a refusal by WordPress.
 *
 * @param array $refusal A refusal from the ledger.
 */
function refusal_problem( array $refusal ): array {
	list( $cause, $remedy ) = match ( $refusal['code'] ) {
		'wrong_hook' => wrong_hook_words( $refusal['hook'] ),
		'duplicate_name' => array(
			__( 'WordPress refused it, because another Ability has that name.', 'toolhoist' ),
			__( 'Rename one of them.', 'toolhoist' ),
		),
		'invalid_name' => array(
			__( 'WordPress refused its name.', 'toolhoist' ),
			__( 'Name it like my-plugin/do-thing: lower-case letters, digits and dashes, with one slash.', 'toolhoist' ),
		),
		'unknown_category' => array(
			/* translators: %s: The slug of a category of Abilities. */
			sprintf( __( 'WordPress refused it, because the category “%s” is not registered.', 'toolhoist' ), $refusal['category'] ),
			__( 'Register the category with wp_register_ability_category() on wp_abilities_api_categories_init, or use “site”.', 'toolhoist' ),
		),
		default => array(
			/* translators: %s: A sentence from WordPress. */
			sprintf( __( 'WordPress refused it: %s', 'toolhoist' ), wp_specialchars_decode( wp_strip_all_tags( $refusal['message'] ), ENT_QUOTES ) ),
			__( 'Correct the arguments of wp_register_ability().', 'toolhoist' ),
		),
	};
	return problem( $refusal['code'], $cause, $remedy );
}

/**
 * The cause and the remedy of a registration at the wrong time.
 *
 * @param string $hook The hook that it was made on, if any.
 * @return string[]
 */
function wrong_hook_words( string $hook ): array {
	if ( 'wp_abilities_api_init' === $hook ) {
		return array(
			__( 'Its callback was added to wp_abilities_api_init after that action had fired.', 'toolhoist' ),
			__( 'Call add_action() as the plugin loads.', 'toolhoist' ),
		);
	}
	return array(
		/* translators: %s: The name of a hook. */
		$hook ? sprintf( __( 'It is registered on %s, where WordPress takes no Abilities.', 'toolhoist' ), $hook ) : __( 'It is registered outside any action, where WordPress takes no Abilities.', 'toolhoist' ),
		__( 'Call wp_register_ability() on the action wp_abilities_api_init.', 'toolhoist' ),
	);
}

/**
 * Why an Ability that WordPress accepted, and whose author wanted a tool, does not opt in now.
 *
 * @param string $name Its name.
 * @param array  $args What it was registered with.
 */
function absence_problem( string $name, array $args ): array {
	$misplaced = misplaced_opt_in( $args );

	return match ( true ) {
		! wp_has_ability( $name ) => problem(
			'unregistered',
			__( 'It was registered, and then removed.', 'toolhoist' ),
			__( 'Look for the call of wp_unregister_ability() that names it.', 'toolhoist' )
		),
		null !== $misplaced => problem(
			'misplaced_opt_in',
			/* translators: %s: The path of a key in an array. */
			sprintf( __( 'It has %s, which nothing reads.', 'toolhoist' ), $misplaced ),
			__( 'Move that value to meta.webmcp.', 'toolhoist' )
		),
		default => problem(
			'filtered_out',
			__( 'A filter has opted it out.', 'toolhoist' ),
			__( 'If that is not meant, look for callbacks of toolhoist_ability_webmcp and of the filters of wp_get_abilities().', 'toolhoist' )
		),
	};
}

/**
 * One entry of the report.
 *
 * @param string $name    The Ability's name.
 * @param ?array $call    The `file` and `line` that registered it.
 * @param ?array $problem Why it is no tool.
 * @param array  $options Its opt-in, with defaults.
 */
function entry( string $name, ?array $call, ?array $problem, array $options = DEFAULT_OPT_IN ): array {
	return array(
		'name'    => $name,
		'tool'    => str_replace( '/', '__', $name ),
		'origin'  => origin_in_code( $call ),
		'offer'   => $problem ? null : wp_array_slice_assoc( $options, array( 'where', 'visitors' ) ) + array( 'capability' => $options['capability'] ),
		'problem' => $problem,
	);
}

/**
 * The plugin or theme that a call is in, with a path that says nothing of the server's folders.
 *
 * @param ?array $call An absolute `file`, and a `line`.
 */
function origin_in_code( ?array $call ): ?array {
	if ( empty( $call['file'] ) ) {
		return null;
	}
	$file = wp_normalize_path( $call['file'] );
	// PHP reports real paths, and any of these folders may be a link.
	$folders = array_map( fn ( string $link ): string => 'wp-content/plugins/' . basename( $link ), array_flip( $GLOBALS['wp_plugin_paths'] ?? array() ) );
	$usual   = array(
		WP_PLUGIN_DIR    => 'wp-content/plugins',
		WPMU_PLUGIN_DIR  => 'wp-content/mu-plugins',
		get_theme_root() => 'wp-content/themes',
		WP_CONTENT_DIR   => 'wp-content',
		ABSPATH . WPINC  => WPINC,
	);
	$path    = basename( $file );
	foreach ( $folders + $usual as $folder => $shown ) {
		$prefix = wp_normalize_path( realpath( $folder ) ?: $folder ) . '/';
		if ( str_starts_with( $file, $prefix ) ) {
			$path = "$shown/" . substr( $file, strlen( $prefix ) );
			break;
		}
	}
	preg_match( '#^wp-content/(?:plugins|mu-plugins|themes)/([^/]+?)(?:/|\.php$)#', $path, $owner );

	return array(
		'plugin' => $owner[1] ?? null,
		'file'   => $path,
		'line'   => $call['line'],
	);
}

/**
 * The entries that someone should mend. A filter that opts an Ability out is taken to be meant.
 *
 * @param array[] $entries Entries of the report.
 * @return array[]
 */
function left_out( array $entries ): array {
	return array_values( array_filter( $entries, fn ( array $entry ): bool => $entry['problem'] && 'filtered_out' !== $entry['problem']['code'] ) );
}

/**
 * An entry with a problem, as plain text.
 *
 * @param array $entry An entry of the report.
 */
function explain( array $entry ): string {
	return sprintf(
		/* translators: 1: An Ability's name. 2: Why. 3: What to do about it. */
		__( 'The Ability %1$s is not offered as a tool. %2$s %3$s', 'toolhoist' ),
		$entry['name'],
		$entry['problem']['cause'],
		$entry['problem']['remedy']
	) . ( $entry['origin'] ? " ({$entry['origin']['file']}:{$entry['origin']['line']})" : '' );
}

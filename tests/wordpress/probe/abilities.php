<?php
/**
 * An Ability for each kind of opt-in, input and failure.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Probe;

use WP_Error;

/**
 * The Abilities, as JSON: what differs from one that anyone may run, opts in, and reports what it was given.
 */
const ABILITIES = <<<'JSON'
{
	"public-only": { "meta": { "webmcp": false, "public": true } },
	"no-rest": { "meta": { "show_in_rest": false } },
	"misspelt": { "meta": { "webmcp": { "capabilty": "manage_options" } } },
	"for-visitors": { "meta": { "webmcp": { "visitors": true, "annotations": { "debugging": true } } } },
	"front-only": { "meta": { "webmcp": { "where": "front" } } },
	"admin-only": { "meta": { "webmcp": { "where": [ "admin" ] } } },
	"scripted": { "meta": { "webmcp": { "where": [] } } },
	"for-editors": { "meta": { "webmcp": { "capability": "edit_pages", "visitors": true } } },
	"no-schema": { "meta": { "annotations": { "readonly": true } } },
	"read": {
		"input_schema": {
			"type": "object",
			"properties": {
				"n": { "type": "integer" },
				"flag": { "type": "boolean" },
				"note": { "type": [ "string", "null" ] },
				"extra": { "type": "object", "properties": {} }
			}
		},
		"meta": { "annotations": { "readonly": true } }
	},
	"old-style": {
		"input_schema": {
			"type": "object",
			"properties": {
				"n": { "type": "number", "minimum": 0, "exclusiveMinimum": true, "required": true },
				"size": { "type": "string", "enum": { "0": "s", "2": "l" } }
			}
		}
	},
	"defaulted": { "input_schema": { "type": "object", "default": { "n": 3 } } },
	"text": { "input_schema": { "type": "string" }, "meta": { "annotations": { "readonly": true } } },
	"list": { "input_schema": { "type": "array", "items": { "type": "integer" } } },
	"write": { "input_schema": { "type": "object" }, "meta": { "annotations": { "destructive": false } } },
	"delete": { "input_schema": { "type": "object" }, "meta": { "annotations": { "destructive": true, "idempotent": true } } },
	"empty": { "output_schema": { "type": "object", "properties": { "map": { "type": "object" }, "list": { "type": "array" } } } },
	"bad-output": { "output_schema": { "type": "string" } },
	"null": {},
	"forbidden": {},
	"inner-nonce": {},
	"crash": {}
}
JSON;

/**
 * Runs one of the Abilities.
 *
 * @param string $name  Its name, without the namespace.
 * @param mixed  $input What WordPress passed on.
 */
function run( string $name, mixed $input ): mixed {
	count_run();
	return match ( $name ) {
		'empty' => array_fill_keys( array( 'map', 'list' ), array() ),
		'null' => null,
		'inner-nonce' => new WP_Error( 'rest_cookie_invalid_nonce', 'An inner request failed.', array( 'status' => 403 ) ),
		'crash' => exit( '<h1>Bad gateway</h1>' ),
		default => array(
			'input'  => $input,
			'method' => $_GET['_method'] ?? $_SERVER['REQUEST_METHOD'],
			'user'   => wp_get_current_user()->user_login,
		),
	};
}

add_action(
	'wp_abilities_api_init',
	function (): void {
		$abilities = json_decode( ABILITIES, true );
		if ( null !== setting( 'many' ) ) {
			$names     = array_map( fn ( int $number ): string => "many-$number", range( 1, (int) setting( 'many' ) ) );
			$abilities = array_fill_keys( $names, $abilities['read'] );
		}
		foreach ( setting( 'none' ) ? array() : $abilities as $name => $differences ) {
			$usual = array(
				'label'               => ucfirst( $name ),
				'description'         => "The probe's $name Ability.",
				'category'            => 'site',
				'execute_callback'    => fn ( mixed $input = null ): mixed => run( $name, $input ),
				'permission_callback' => fn (): bool|WP_Error => 'forbidden' === $name ? new WP_Error( 'probe_closed', 'Closed on Sundays.' ) : true,
				'meta'                => array(
					'show_in_rest' => true,
					'webmcp'       => true,
				),
			);
			wp_register_ability( "probe/$name", array_replace_recursive( $usual, $differences ) );
		}
	}
);

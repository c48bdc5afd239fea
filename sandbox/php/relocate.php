<?php
/**
 * Gives the site's content another address. WordPress is not loaded, so this is quick and no plugin can interfere.
 *
 * @package Toolhoist
 */

declare( strict_types = 1 );

namespace Toolhoist\Sandbox;

/**
 * Replaces within text, and keeps the lengths in serialized values right, however deeply they nest.
 *
 * @param string                $text         Any text.
 * @param array<string, string> $replacements For `strtr`.
 */
function replace( string $text, array $replacements ): string {
	$result = '';
	$done   = 0;
	$from   = 0;
	while ( preg_match( '/\bs:(\d+):"/', $text, $found, PREG_OFFSET_CAPTURE, $from ) ) {
		$from   = $found[0][1] + strlen( $found[0][0] );
		$length = (int) $found[1][0];
		if ( $length > strlen( $text ) || '";' !== substr( $text, $from + $length, 2 ) ) {
			continue;
		}
		$value   = replace( substr( $text, $from, $length ), $replacements );
		$result .= strtr( substr( $text, $done, $found[0][1] - $done ), $replacements ) . serialize( $value );
		$from   += $length + 2;
		$done    = $from;
	}

	return $result . strtr( substr( $text, $done ), $replacements );
}

$input = json_decode( $_SERVER['TOOLHOIST_INPUT'] );
$forms = static function ( string $url ): array {
	$plain = array( rtrim( $url, '/' ), preg_replace( '#^\w+://[^/]+|/$#', '', $url ) );

	return array( ...$plain, ...str_replace( '/', '\/', $plain ), ...array_map( 'rawurlencode', $plain ) );
};

$replacements = array_combine( $forms( $input->from ), $forms( $input->to ) );
// The site's id is in every form of its address.
$id = substr( strrchr( rtrim( $input->from, '/' ), ':' ), 1 );

$database = new \PDO( 'sqlite:/wordpress/wp-content/database/.ht.sqlite' );
$quoted   = static fn ( string $name ): string => '"' . str_replace( '"', '""', $name ) . '"';
$columns  = $database->query(
	"SELECT t.name, c.name FROM sqlite_master t, pragma_table_info( t.name ) c
	WHERE t.type = 'table' AND t.name NOT GLOB '_wp_sqlite_*' AND c.type IN ( 'TEXT', 'BLOB' )"
)->fetchAll( \PDO::FETCH_NUM );

$database->exec( 'PRAGMA journal_mode = MEMORY; BEGIN' );
foreach ( $columns as $names ) {
	list( $table, $column ) = array_map( $quoted, $names );
	foreach ( $database->query( "SELECT rowid, $column, typeof( $column ) FROM $table WHERE instr( $column, '$id' )" )->fetchAll() as $row ) {
		$update = $database->prepare( "UPDATE $table SET $column = CAST( ? AS $row[2] ) WHERE rowid = $row[0]" );
		$update->execute( array( replace( $row[1], $replacements ) ) );
	}
}
$database->exec( 'COMMIT' );

foreach ( $input->files as $file ) {
	$text = file_get_contents( "/wordpress/$file" );
	if ( str_contains( $text, $id ) ) {
		file_put_contents( "/wordpress/$file", replace( $text, $replacements ) );
	}
}
file_put_contents( $_SERVER['TOOLHOIST_RESULT'], 'true' );

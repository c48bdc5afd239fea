<?php
/**
 * Plugin Name: Library
 * Description: A lending library that agents can use: books, loans, and a librarian who looks after both. Needs Toolhoist.
 * Requires at least: 6.9
 * Requires PHP: 8.0
 * License: MIT
 *
 * @package Library
 */

declare( strict_types = 1 );

namespace Library;

defined( 'ABSPATH' ) || exit;

require __DIR__ . '/abilities.php';
require __DIR__ . '/loans.php';

register_activation_hook( __FILE__, __NAMESPACE__ . '\activate' );
add_action( 'init', __NAMESPACE__ . '\register_books' );
add_action( 'wp_enqueue_scripts', __NAMESPACE__ . '\enqueue_book_tool' );
add_action( 'enqueue_block_editor_assets', __NAMESPACE__ . '\enqueue_editor_tool' );

/**
 * Adds the librarian, who is an editor that also looks after the library.
 */
function activate(): void {
	add_role( 'librarian', 'Librarian', get_role( 'editor' )->capabilities + array( 'manage_library' => true ) );
	get_role( 'administrator' )->add_cap( 'manage_library' );
	register_books();
	flush_rewrite_rules();
}

/**
 * A book's author is its excerpt, so that every theme shows it.
 */
function register_books(): void {
	register_post_type(
		'book',
		array(
			'label'        => 'Books',
			'public'       => true,
			'has_archive'  => true,
			'show_in_rest' => true,
			'rewrite'      => array( 'slug' => 'books' ),
			'supports'     => array( 'title', 'editor', 'excerpt' ),
		)
	);
}

/**
 * A book as agents get it. Who has borrowed it is the librarian's business.
 *
 * @param \WP_Post $book The book.
 */
function describe( \WP_Post $book ): array {
	return array(
		'id'        => $book->ID,
		'title'     => wp_specialchars_decode( $book->post_title, ENT_QUOTES ),
		'author'    => wp_specialchars_decode( $book->post_excerpt, ENT_QUOTES ),
		'link'      => get_permalink( $book ),
		'available' => ! get_post_meta( $book->ID, '_borrower', true ),
	);
}

/**
 * Tells an agent which book the page is about.
 */
function enqueue_book_tool(): void {
	if ( is_singular( 'book' ) ) {
		wp_enqueue_script( 'library-book', plugins_url( 'js/book.js', __FILE__ ), array(), '1', true );
		wp_localize_script( 'library-book', 'libraryPage', array( 'book' => describe( get_queried_object() ) ) );
	}
}

/**
 * Only the editor of a book has this tool.
 */
function enqueue_editor_tool(): void {
	if ( 'book' === get_current_screen()?->post_type ) {
		wp_enqueue_script( 'library-editor', plugins_url( 'js/editor.js', __FILE__ ), array( 'wp-data', 'wp-editor' ), '1', true );
	}
}

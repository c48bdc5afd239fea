<?php
/**
 * What the library can do, wherever the agent is.
 *
 * @package Library
 */

declare( strict_types = 1 );

namespace Library;

defined( 'ABSPATH' ) || exit;

const BOOK_SCHEMA = array(
	'type'       => 'object',
	'properties' => array(
		'id'        => array( 'type' => 'integer' ),
		'title'     => array( 'type' => 'string' ),
		'author'    => array( 'type' => 'string' ),
		'link'      => array( 'type' => 'string' ),
		'available' => array( 'type' => 'boolean' ),
	),
);

add_action( 'wp_abilities_api_categories_init', __NAMESPACE__ . '\register_category' );
add_action( 'wp_abilities_api_init', __NAMESPACE__ . '\register_find_books' );
add_action( 'wp_abilities_api_init', __NAMESPACE__ . '\register_borrow_book' );
add_action( 'wp_abilities_api_init', __NAMESPACE__ . '\register_add_book' );

/**
 * Every Ability needs a category.
 */
function register_category(): void {
	wp_register_ability_category(
		'library',
		array(
			'label'       => 'Library',
			'description' => 'Books and loans.',
		)
	);
}

/**
 * For everyone.
 */
function register_find_books(): void {
	wp_register_ability(
		'library/find-books',
		array(
			'label'               => 'Find books',
			'description'         => 'Finds up to 20 books by words of their title, author or description.',
			'category'            => 'library',
			'input_schema'        => array(
				'type'       => 'object',
				'properties' => array( 'words' => array( 'type' => 'string' ) ),
				'required'   => array( 'words' ),
			),
			'output_schema'       => array(
				'type'       => 'object',
				'properties' => array(
					'books' => array(
						'type'  => 'array',
						'items' => BOOK_SCHEMA,
					),
				),
			),
			'execute_callback'    => __NAMESPACE__ . '\find_books',
			'permission_callback' => '__return_true',
			'meta'                => array(
				'show_in_rest' => true,
				'annotations'  => array( 'readonly' => true ),
				'webmcp'       => array( 'visitors' => true ),
			),
		)
	);
}

/**
 * For anyone with an account, on the site's front.
 */
function register_borrow_book(): void {
	wp_register_ability(
		'library/borrow-book',
		array(
			'label'               => 'Borrow a book',
			'description'         => 'Lends a book to the logged-in reader.',
			'category'            => 'library',
			'input_schema'        => array(
				'type'       => 'object',
				'properties' => array( 'id' => array( 'type' => 'integer' ) ),
				'required'   => array( 'id' ),
			),
			'output_schema'       => BOOK_SCHEMA,
			'execute_callback'    => __NAMESPACE__ . '\borrow_book',
			'permission_callback' => 'is_user_logged_in',
			'meta'                => array(
				'show_in_rest' => true,
				'webmcp'       => array( 'where' => 'front' ),
			),
		)
	);
}

/**
 * For librarians, in wp-admin.
 */
function register_add_book(): void {
	wp_register_ability(
		'library/add-book',
		array(
			'label'               => 'Add a book',
			'description'         => 'Adds a book to the catalogue, and publishes its page.',
			'category'            => 'library',
			'input_schema'        => array(
				'type'       => 'object',
				'properties' => array(
					'title'  => array( 'type' => 'string' ),
					'author' => array( 'type' => 'string' ),
				),
				'required'   => array( 'title' ),
			),
			'output_schema'       => BOOK_SCHEMA,
			'execute_callback'    => __NAMESPACE__ . '\add_book',
			'permission_callback' => fn (): bool => current_user_can( 'manage_library' ),
			'meta'                => array(
				'show_in_rest' => true,
				'webmcp'       => array(
					'where'      => 'admin',
					'capability' => 'manage_library',
				),
			),
		)
	);
}

/**
 * Runs `library/find-books`.
 *
 * @param array $input The Ability's input.
 */
function find_books( array $input ): array {
	$query = array(
		'post_type'    => 'book',
		's'            => $input['words'],
		'has_password' => false,
		'numberposts'  => 20,
	);
	return array( 'books' => array_map( __NAMESPACE__ . '\describe', get_posts( $query ) ) );
}

/**
 * Runs `library/borrow-book`.
 *
 * @param array $input The Ability's input.
 */
function borrow_book( array $input ): array|\WP_Error {
	$book = get_post( $input['id'] );
	if ( 'book' !== $book?->post_type || 'publish' !== $book->post_status ) {
		return new \WP_Error( 'library_no_book', 'There is no book with that id.', array( 'status' => 404 ) );
	}
	if ( ! add_post_meta( $book->ID, '_borrower', get_current_user_id(), true ) ) {
		return new \WP_Error( 'library_on_loan', 'That book is on loan.', array( 'status' => 409 ) );
	}
	return describe( $book );
}

/**
 * Runs `library/add-book`.
 *
 * @param array $input The Ability's input.
 */
function add_book( array $input ): array|\WP_Error {
	$book = array(
		'post_type'    => 'book',
		'post_status'  => 'publish',
		'post_title'   => sanitize_text_field( $input['title'] ),
		'post_excerpt' => sanitize_text_field( $input['author'] ?? '' ),
	);
	$id   = wp_insert_post( wp_slash( $book ), true );
	return is_wp_error( $id ) ? $id : describe( get_post( $id ) );
}

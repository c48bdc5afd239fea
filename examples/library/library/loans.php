<?php
/**
 * The librarian's page, under Books.
 *
 * @package Library
 */

declare( strict_types = 1 );

namespace Library;

defined( 'ABSPATH' ) || exit;

add_action( 'admin_menu', __NAMESPACE__ . '\add_loans_page' );
add_action( 'admin_enqueue_scripts', __NAMESPACE__ . '\enqueue_loans_tool' );

/**
 * Adds Books → Loans.
 */
function add_loans_page(): void {
	add_submenu_page( 'edit.php?post_type=book', 'Loans', 'Loans', 'manage_library', 'library-loans', __NAMESPACE__ . '\print_loans' );
}

/**
 * The tool works the page's own filter, so only this page has it.
 *
 * @param string $screen The hook suffix of the admin page.
 */
function enqueue_loans_tool( string $screen ): void {
	if ( 'book_page_library-loans' === $screen ) {
		wp_enqueue_script( 'library-loans', plugins_url( 'js/loans.js', __FILE__ ), array(), '1', true );
	}
}

/**
 * Lists every book that is on loan.
 */
function print_loans(): void {
	echo '<div class="wrap"><h1>Loans</h1><p><label>Filter <input id="loan-filter" type="search"></label></p><ul id="loans">';
	foreach ( get_posts( 'post_type=book&meta_key=_borrower&numberposts=-1' ) as $book ) {
		$reader = get_userdata( (int) get_post_meta( $book->ID, '_borrower', true ) );
		printf( '<li>%s, lent to %s</li>', esc_html( $book->post_title ), esc_html( $reader ? $reader->user_login : 'a former reader' ) );
	}
	echo '</ul></div>';
}

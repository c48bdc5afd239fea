<?php
/**
 * A script optimiser that heeds no request to be left out: every inline script becomes a deferred one.
 *
 * @package Toolhoist
 */

if ( 'optimised' === TEST_SETUP ) {
	add_action(
		'template_redirect',
		fn () => ob_start(
			fn ( string $html ): string => preg_replace_callback(
				'#<script(?![^>]*\s(?:src|type)=)([^>]*)>(.*?)</script>#s',
				fn ( array $script ): string => "<script defer$script[1] src=\"data:text/javascript;base64," . base64_encode( $script[2] ) . '"></script>',
				$html
			)
		)
	);
}

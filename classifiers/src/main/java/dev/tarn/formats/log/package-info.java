/** Logs: Grok patterns, the table of built-in formats, and the logs that name their own fields. */
@NullMarked
package dev.tarn.formats.log;

import org.jspecify.annotations.NullMarked;

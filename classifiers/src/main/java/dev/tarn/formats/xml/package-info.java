/** XML, streamed one row element at a time. DTDs and external entities are never loaded. */
@NullMarked
package dev.tarn.formats.xml;

import org.jspecify.annotations.NullMarked;

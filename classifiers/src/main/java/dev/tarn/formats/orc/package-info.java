/** ORC files, on Apache ORC. It and the Hadoop classes that it needs are loaded only when such a file is met. */
@NullMarked
package dev.tarn.formats.orc;

import org.jspecify.annotations.NullMarked;

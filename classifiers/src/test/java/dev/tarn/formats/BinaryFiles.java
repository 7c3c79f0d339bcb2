package dev.tarn.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes small Avro, ORC and Parquet files with the formats' own libraries. */
final class BinaryFiles {
    private BinaryFiles() {}

    static byte[] avro(String fields, CodecFactory codec, Stream<String> records) throws IOException {
        Schema schema = new Schema.Parser()
                .parse(("{'type':'record','name':'R','fields':[" + fields + "]}").replace('\'', '"'));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer =
                new DataFileWriter<>(new GenericDatumWriter<>()).setCodec(codec).create(schema, bytes)) {
            GenericDatumReader<Object> reader = new GenericDatumReader<>(schema);
            var json = DecoderFactory.get()
                    .jsonDecoder(
                            schema, records.collect(joining("\n", "", "\n")).replace('\'', '"'));
            while (true) {
                writer.append(reader.read(null, json));
            }
        } catch (EOFException end) {
            return bytes.toByteArray();
        }
    }

    static byte[] orc(int stripes) throws IOException {
        return orc(
                "struct<ID:int,name:string,at:timestamp,tags:array<bigint>>",
                CompressionKind.ZLIB,
                stripes,
                (batch, stripe) -> {
                    batch.size = 1;
                    ((LongColumnVector) batch.cols[0]).vector[0] = stripe;
                    ((BytesColumnVector) batch.cols[1]).setRef(0, "Ada".getBytes(UTF_8), 0, 3);
                    ((TimestampColumnVector) batch.cols[2]).time[0] = 1_000;
                    ((TimestampColumnVector) batch.cols[2]).nanos[0] = 123_456_000;
                    ListColumnVector tags = (ListColumnVector) batch.cols[3];
                    tags.lengths[0] = 1;
                    ((LongColumnVector) tags.child).vector[0] = 7;
                });
    }

    /** @param filler given a batch for each stripe, and its number */
    static byte[] orc(String type, CompressionKind codec, int stripes, BiConsumer<VectorizedRowBatch, Integer> filler)
            throws IOException {
        TypeDescription schema = TypeDescription.fromString(type);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        OrcFile.WriterOptions options = OrcFile.writerOptions(new Configuration(false))
                .setSchema(schema)
                .compress(codec)
                .useUTCTimestamp(true);
        options.fileSystem(new RawLocalFileSystem())
                .physicalWriter(new PhysicalFsWriter(
                        new FSDataOutputStream(bytes, null), options, new WriterEncryptionVariant[0]));
        try (Writer writer = OrcFile.createWriter(new Path("/unused"), options)) {
            for (int stripe = 0; stripe < stripes; stripe++) {
                VectorizedRowBatch batch = schema.createRowBatch();
                filler.accept(batch, stripe);
                writer.addRowBatch(batch);
                writer.writeIntermediateFooter();
            }
        }
        return bytes.toByteArray();
    }

    /** A column of {@code int32} whose name starts with "none" gets Arrow's type for nothing but NULL. */
    static byte[] parquet(String fields) throws IOException {
        FileMetaData file =
                new FileMetaData(MessageTypeParser.parseMessageType("message m {" + fields + "}"), Map.of(), "test");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write("PAR1".getBytes(UTF_8));
        var footer = new ParquetMetadataConverter().toParquetMetadata(1, new ParquetMetadata(file, List.of()));
        footer.getSchema().stream()
                .filter(field -> field.getName().startsWith("none") && field.getType() == Type.INT32)
                .forEach(field -> field.setLogicalType(LogicalType.UNKNOWN(new NullType())));
        Util.writeFileMetaData(footer, bytes);
        bytes.write(ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(bytes.size() - 4)
                .put("PAR1".getBytes(UTF_8))
                .array());
        return bytes.toByteArray();
    }
}

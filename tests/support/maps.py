"""Small maps, in the forms that users have them."""

import io
import json
import zipfile
from pathlib import Path

import pytest
import shapefile
import shapely

WGS84 = 'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]]]'


def peers():
    """The folder of real maps that come with libpysal, which Macs go without."""
    return Path(pytest.importorskip("libpysal.examples").__file__).parent


def squares(width, height):
    """In the order of a lattice's cells."""
    return [shapely.box(x, y, x + 1, y + 1) for x in range(width) for y in range(height)]


def collection(shapes, **columns):
    features = [
        {
            "type": "Feature",
            "geometry": getattr(shape, "__geo_interface__", shape),
            "properties": {name: values[row] for name, values in columns.items()},
        }
        for row, shape in enumerate(shapes)
    ]
    return {"type": "FeatureCollection", "features": features}


def geojson(shapes, **columns):
    return json.dumps(collection(shapes, **columns), ensure_ascii=False).encode()


def shapefile_parts(shapes, names, encoding="utf-8"):
    """By suffix."""
    files = {suffix: io.BytesIO() for suffix in ("shp", "shx", "dbf")}
    with shapefile.Writer(**files, encoding=encoding) as writer:
        writer.field("NAME", "C")
        for shape, name in zip(shapes, names, strict=True):
            writer.shape(shape.__geo_interface__) if shape else writer.null()
            writer.record(name)
    return {f".{suffix}": file.getvalue() for suffix, file in files.items()}


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()

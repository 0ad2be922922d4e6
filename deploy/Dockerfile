FROM python:3.12-slim AS wheel
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheel /source

FROM python:3.12-slim
# MediaPipe's OpenCV links to these even with no screen.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgl1 libglib2.0-0 \
    && rm -rf /var/lib/apt/lists/*
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-cache-dir /wheel/*.whl
RUN useradd --create-home hearhear
USER hearhear
ENTRYPOINT ["hearhear", "serve", "--no-browser", "--data", "/home/hearhear/data"]

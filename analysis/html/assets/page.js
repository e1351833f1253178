// Draws each canvas from its data-chart, and picks the picture that fits. The rest of the page needs no script.
(() => {
  'use strict';

  const palette = ['#1f66c1', '#e08a00', '#1c9a6c', '#8a56c2', '#d4589b', '#49a8d8', '#7a6a3a', '#586373'];
  const reserved = {dead_lettered: '#bd2d28', in_dead_letter: '#bd2d28', throttled: '#8a56c2', created: '#e08a00'};
  const ink = '#1c2430';
  const faint = '#586373';
  const grid = {color: '#e9edf2', drawBorder: false};

  const digits = (value) => value.toLocaleString('en', Math.abs(value) < 100 ? {maximumSignificantDigits: 3}
                                                                             : {maximumFractionDigits: 0});
  const timeUnits = [[86400, 'd', 2], [3600, 'h', 2], [60, 'min', 2], [1, 's', 1], [1e-3, 'ms', 1], [1e-6, 'µs', 0]];
  const timeUnit = (seconds) => timeUnits.find(([size, , least]) => Math.abs(seconds) >= size * least);

  // A scale's unit suits its largest value, so that ticks are round numbers of it. A value that stands
  // alone has the unit that suits it.
  function unitFor(scale, largest) {
    if (scale === 'seconds') {
      const [size, name] = timeUnit(largest || 1);
      const alone = (value) => {
        const [own, ownName] = timeUnit(value * size || size);
        return `${digits(value * size / own)} ${ownName}`;
      };
      return {size, text: (value) => `${digits(value)} ${name}`, alone};
    }
    const text = (value) => digits(value) + {share: '%', per_second: '/s', count: ''}[scale];
    return {size: scale === 'share' ? 0.01 : 1, text, alone: text};
  }

  function linearAxis(unit, more) {
    return {type: 'linear', beginAtZero: true, grid, ...more,
            ticks: {maxTicksLimit: 7, maxRotation: 0, includeBounds: false, callback: unit.text}};
  }

  function stroke(context, colour, dash, ...lines) {
    context.strokeStyle = colour;
    context.lineWidth = 1;
    context.setLineDash(dash);
    context.beginPath();
    for (const [x1, y1, x2, y2] of lines) {
      context.moveTo(x1, y1);
      context.lineTo(x2, y2);
    }
    context.stroke();
  }

  function drawMarks({ctx, scales, chartArea}, times) {
    let free = -Infinity;
    ctx.textAlign = 'center';
    times.forEach((time, index) => {
      const x = scales.x.getPixelForValue(time);
      stroke(ctx, faint, [3, 3], [x, chartArea.top, x, chartArea.bottom]);
      if (x < free) return;
      ctx.fillText(index + 1, x, chartArea.top - 7);
      free = x + 16;
    });
  }

  // Whiskers for the intervals, and a bar's value beside it.
  function drawValues(chart, isBars, unit) {
    const {ctx} = chart;
    const scale = isBars ? chart.scales.x : chart.scales.y;
    ctx.textAlign = 'left';
    for (const meta of chart.getSortedVisibleDatasetMetas()) {
      const {values, margins, borderColor} = chart.data.datasets[meta.index];
      meta.data.forEach(({x, y}, i) => {
        if (values[i] === null) return;
        const margin = margins[i] || 0;
        const [low, high] = [Math.max(values[i] - margin, 0), values[i] + margin].map((v) => scale.getPixelForValue(v));
        if (margin > 0 && isBars) stroke(ctx, ink, [], [low, y, high, y], ...[low, high].map((at) => [at, y - 4, at, y + 4]));
        if (margin > 0 && !isBars) stroke(ctx, borderColor, [], [x, low, x, high], ...[low, high].map((at) => [x - 4, at, x + 4, at]));
        if (isBars) ctx.fillText(unit.alone(values[i]), high + 6, y);
      });
    }
  }

  // Outside the canvas, so that long names do not squeeze the plot.
  function legendOf(datasets) {
    const legend = Object.assign(document.createElement('p'), {className: 'key'});
    for (const {label, borderColor} of datasets) {
      const swatch = document.createElement('i');
      swatch.style.background = borderColor;
      legend.appendChild(document.createElement('span')).append(swatch, label);
    }
    return legend;
  }

  function draw(canvas) {
    const {scale, form, axis, labels, curves, marks} = JSON.parse(canvas.dataset.chart);
    const isBars = form === 'bars';
    const isTimed = labels.length === 0;
    const largest = Math.max(0, ...curves.flatMap(({y, margin}) => y.map((value, i) => value + (margin[i] || 0))));
    const unit = unitFor(scale, largest);
    const end = Math.max(0, ...marks, ...curves.flatMap(({x}) => x));
    const clock = unitFor('seconds', end);

    const datasets = curves.map(({name, x, y, margin}, index) => {
      const colour = reserved[name] && isTimed ? reserved[name] : palette[index % palette.length];
      const values = y.map((value) => value === null ? null : value / unit.size);
      return {
        label: name, values, margins: margin.map((value) => value / unit.size),
        data: isTimed ? values.map((value, i) => ({x: x[i] / clock.size, y: value})) : values,
        borderColor: colour, backgroundColor: isBars ? '#8db8ec' : colour, borderWidth: isBars ? 0 : 1.75,
        pointRadius: isTimed ? 0 : 2.5 + 1.75 * Math.sqrt(index),  // a curve behind another shows as a ring
        clip: false, borderJoinStyle: 'round',
      };
    });

    const valueAxis = linearAxis(unit, {suggestedMax: scale === 'share' ? 100 : 1.05 * largest / unit.size || 1});
    const shorten = (text) => text.length > 22 ? `${text.slice(0, 10)}…${text.slice(-11)}` : text;
    const placeAxis = isTimed ? linearAxis(clock, {max: end / clock.size || 1}) : {
      offset: true, grid: {display: false}, title: {display: axis !== '', text: axis},
      ticks: {callback: (index) => shorten(labels[index])},
    };
    const tooltip = {callbacks: {
      title: ([item]) => isTimed ? clock.alone(item.parsed.x) : labels[item.dataIndex],
      label: ({dataset, dataIndex: i}) => `${dataset.label}: ${unit.alone(dataset.values[i] ?? 0)}` +
                                          (dataset.margins[i] ? ` ± ${unit.alone(dataset.margins[i])}` : ''),
    }};

    if (datasets.length > 1) canvas.closest('figure').append(legendOf(datasets));
    new Chart(canvas, {
      type: isBars ? 'bar' : 'line',
      data: {labels: isTimed ? undefined : labels, datasets},
      options: {
        indexAxis: isBars ? 'y' : 'x', animation: false, maintainAspectRatio: false, locale: 'en',
        devicePixelRatio: Math.max(2, window.devicePixelRatio),  // sharp on paper too
        layout: {padding: {top: marks.length > 0 ? 16 : 6, right: isBars ? 76 : 8}},
        interaction: {mode: 'nearest', axis: isBars ? 'y' : 'x', intersect: false},
        scales: isBars ? {x: valueAxis, y: placeAxis} : {x: placeAxis, y: valueAxis},
        plugins: {tooltip, legend: {display: false}},
      },
      plugins: [{
        id: 'annotations',
        afterDatasetsDraw(chart) {
          chart.ctx.save();
          Object.assign(chart.ctx, {fillStyle: ink, textBaseline: 'middle', font: `12px ${Chart.defaults.font.family}`});
          if (isTimed) drawMarks(chart, marks.map((time) => time / clock.size));
          else drawValues(chart, isBars, unit);
          chart.ctx.restore();
        },
      }],
    });
  }

  // The wide drawing, unless it would be too small to read and the tall one would not. It scrolls rather than
  // shrink further.
  function fit(picture) {
    const drawings = [...picture.querySelectorAll('svg')];
    const [wide, tall] = drawings.map((svg) => svg.viewBox.baseVal.width);
    picture.classList.toggle('is-tall', picture.clientWidth < 0.85 * wide && tall < wide);
    for (const svg of drawings) svg.style.minWidth = `${0.7 * svg.viewBox.baseVal.width}px`;
  }

  // Lets a dotted.path, a snake_name or a CamelName wrap at its joints.
  function loosen(element) {
    const pieces = element.textContent.split(/(?<=[a-z][._])|(?<=[a-z])(?=[A-Z])/);
    element.replaceChildren(...pieces.flatMap((piece) => [piece, document.createElement('wbr')]));
  }

  document.querySelectorAll('h2, th, td:not(:first-child, .number), .headlines dd, .advice').forEach(loosen);
  Chart.defaults.color = faint;
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  document.querySelectorAll('canvas[data-chart]').forEach(draw);
  const fitAll = () => document.querySelectorAll('.picture').forEach(fit);
  fitAll();
  window.addEventListener('resize', fitAll);
})();
